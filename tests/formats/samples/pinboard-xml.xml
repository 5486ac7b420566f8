<?xml version="1.0" encoding="UTF-8"?>
<posts user="baker">
<post href="https://example.org/rye" time="2024-02-25T09:30:00Z" description="A dense rye loaf" extended="Proof it overnight." tag="rye baking"/>
<post href="https://example.org/creme" time="2024-03-05T09:30:00Z" description="Crème brûlée" extended="" tag="crème"/>
</posts>
