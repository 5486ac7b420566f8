<?xml version="1.0" encoding="utf-8"?>
<posts>
  <row Id="1" PostTypeId="1" CreationDate="2024-02-25T09:30:00.000" Body="&lt;p&gt;Proof it &lt;em&gt;overnight&lt;/em&gt;.&lt;/p&gt;&#xA;" OwnerUserId="7" Title="A dense rye loaf" Tags="&lt;rye&gt;&lt;baking&gt;" />
  <row Id="2" PostTypeId="2" ParentId="1" CreationDate="2024-02-26T09:30:00.000" Body="&lt;p&gt;Add water.&lt;/p&gt;" />
  <row Id="3" PostTypeId="1" CreationDate="2024-03-05T09:30:00.000" Body="" Title="Crème brûlée" Tags="|crème|" />
</posts>
