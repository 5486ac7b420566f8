<xml><records>
<record><rec-number>1</rec-number><ref-type name="Journal Article">17</ref-type>
<titles><title><style face="normal">A dense </style><style face="italic">rye</style><style face="normal"> loaf</style></title><secondary-title>Bread Letters</secondary-title></titles>
<keywords><keyword><style>rye</style></keyword><keyword>baking</keyword></keywords><abstract>Proof it overnight.</abstract>
<urls><related-urls><url>https://example.org/rye</url></related-urls></urls><access-date>2024-02-25 09:30</access-date></record>
<record><rec-number>2</rec-number><titles><title>Crème brûlée</title></titles><keywords><keyword>crème</keyword></keywords></record>
</records></xml>
