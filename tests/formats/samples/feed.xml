<rss version="2.0"><channel><title>Kitchen</title>
<item><title>A dense rye loaf</title><link>https://example.org/rye</link><category>rye</category><category>baking</category>
<pubDate>Sun, 25 Feb 2024 10:30:00 +0100</pubDate><description>&lt;p&gt;Proof it overnight.&lt;/p&gt;</description></item>
<item><title>Crème brûlée</title><link>https://example.org/creme</link><category>crème</category></item>
</channel></rss>
