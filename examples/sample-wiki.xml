<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.mediawiki.org/xml/export-0.11/ http://www.mediawiki.org/xml/export-0.11.xsd" version="0.11" xml:lang="en">
  <!-- Model-written for wikilm. Not from Wikipedia, and not a source of facts: the references are placeholders. -->
  <siteinfo>
    <sitename>wikilm sample (model-written, not Wikipedia)</sitename>
    <dbname>samplewiki</dbname>
    <base>https://example.org/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="-2" case="first-letter">Media</namespace>
      <namespace key="-1" case="first-letter">Special</namespace>
      <namespace key="0" case="first-letter" />
      <namespace key="1" case="first-letter">Talk</namespace>
      <namespace key="2" case="first-letter">User</namespace>
      <namespace key="3" case="first-letter">User talk</namespace>
      <namespace key="4" case="first-letter">Project</namespace>
      <namespace key="5" case="first-letter">Project talk</namespace>
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="7" case="first-letter">File talk</namespace>
      <namespace key="8" case="first-letter">MediaWiki</namespace>
      <namespace key="9" case="first-letter">MediaWiki talk</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="11" case="first-letter">Template talk</namespace>
      <namespace key="12" case="first-letter">Help</namespace>
      <namespace key="13" case="first-letter">Help talk</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
      <namespace key="15" case="first-letter">Category talk</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>River</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>1001</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1001</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1468" sha1="6nfq0aviwu9wtwbv3ltykp2wdlvdo8s" xml:space="preserve">{{Short description|Natural stream of fresh water}}
[[File:River valley.jpg|thumb|A river in a wide [[valley]]]]
A '''river''' is a large stream of fresh water that flows across the land. It flows from high ground to low ground, and it ends in the [[sea]], in a [[lake]] or in another river.&lt;ref name=&quot;atlas&quot;&gt;{{cite book |title=Sample atlas |page=1}}&lt;/ref&gt; Rivers are found in most parts of the world.

== Parts of a river ==
The place where a river begins is called its source. The source is often a spring, a lake or a [[glacier]] in the [[mountain]]s. Near its source the river is small and fast, and it flows through a narrow valley. Other rivers join it on its way to the sea. These are called [[tributary|tributaries]]. In its lower part the river is wide and slow, and it flows across a plain.

The place where a river flows into the sea is called its mouth. Some rivers carry so much mud and sand that they form new land at the mouth. This land is called a [[river delta|delta]]. All the land that is drained by a river and its tributaries is called its basin.

== People ==
People have lived along rivers for thousands of years. Many of the largest cities in the world are on the banks of a river. Rivers are important for many reasons:
* They give water for farms and cities.
* They are used by ships to carry goods.
* Their dams are used to make electricity.

== See also ==
* [[Nile]]
* [[Amazon River]]

== References ==
{{Reflist}}

[[Category:Rivers| ]]</text>
      <sha1>6nfq0aviwu9wtwbv3ltykp2wdlvdo8s</sha1>
    </revision>
  </page>
  <page>
    <title>Nile</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>1002</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1002</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1460" sha1="a28or0989z63zzgqvwy23lu3j0bvqnl" xml:space="preserve">{{Infobox river
| name = Nile
| length = {{convert|6650|km|mi|abbr=on}}
| mouth = [[Mediterranean Sea]]
}}
The '''Nile''' is a [[river]] in the north-east of [[Africa]]. It is about {{convert|6650|km|mi}} long, and it is often called the longest river in the world.&lt;ref&gt;{{cite book |title=Sample atlas |page=12}}&lt;/ref&gt; It flows north through [[Sudan]] and [[Egypt]] and into the [[Mediterranean Sea]].

== Course ==
The river has two main tributaries, the White Nile and the Blue Nile. The White Nile flows out of [[Lake Victoria]], which is the largest lake in Africa. The Blue Nile rises in the mountains of [[Ethiopia]], and most of the water comes from there. The two rivers meet at the city of [[Khartoum]]. From there the Nile flows through the desert for a long way. North of [[Cairo]] it forms a large delta before it reaches the sea.

== People ==
[[File:Nile boats.jpg|thumb|left|Boats near [[Aswan]]]]
People have lived along the Nile for thousands of years. There is very little rain in Egypt, so most of the people live on the banks of the river or in the delta. In the past the river flooded every summer and left rich soil on the land. Today a large dam at Aswan holds back the floods. The dam is also used to make electricity, and it gives water for farms all year.

== Wildlife ==
The river is home to many kinds of fish and birds. Crocodiles live in the southern part of the river.

== References ==
{{Reflist}}

[[Category:Rivers of Africa]]</text>
      <sha1>a28or0989z63zzgqvwy23lu3j0bvqnl</sha1>
    </revision>
  </page>
  <page>
    <title>Amazon River</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>1003</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1003</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1461" sha1="ij2c1ux1ywesqky5kv76fgomyzwsgz5" xml:space="preserve">{{Infobox river
| name = Amazon
| length = {{convert|6400|km|mi|abbr=on}}
| mouth = [[Atlantic Ocean]]
}}
The '''Amazon''' is a [[river]] in [[South America]]. It is about {{convert|6400|km|mi}} long. It carries more water than any other river in the world, and it has the largest basin.&lt;ref&gt;{{cite web |url=https://example.org/amazon |title=Sample page on rivers}}&lt;/ref&gt; Most of the basin is covered by [[rainforest]].

== Course ==
The river rises in the [[Andes]] in [[Peru]], not far from the [[Pacific Ocean]]. It flows east through Peru and [[Brazil]] and into the [[Atlantic Ocean]]. It has more than a thousand tributaries, and some of them are among the longest rivers in the world. Its main tributaries are the Madeira and the Negro. In the wet season the river floods the forest on both banks, and in some places it is so wide that the other side cannot be seen.

== People ==
The largest city on the river is [[Manaus]]. There are few roads in the forest, so the river is very important for transport. Large ships can sail from the sea as far as [[Iquitos]] in Peru. Many people who live along the river catch fish for food.

== Wildlife ==
The river is home to more kinds of fish than any other river. Dolphins, turtles and large snakes also live in the water. The forest is home to many kinds of [[bird]]s and [[tree]]s, but large parts of it have been cut down to make farms.

== References ==
&lt;references /&gt;

[[Category:Rivers of South America]]</text>
      <sha1>ij2c1ux1ywesqky5kv76fgomyzwsgz5</sha1>
    </revision>
  </page>
  <page>
    <title>Danube</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>1004</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1004</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1660" sha1="q18ga7bxxrzd0jsqofdpd3ojhpnadwp" xml:space="preserve">{{Infobox river
| name = Danube
| length = {{convert|2850|km|mi|abbr=on}}
| mouth = [[Black Sea]]
}}
The '''Danube''' ({{lang-de|Donau}}) is a [[river]] in central and eastern [[Europe]]. It is about {{convert|2850|km|mi}} long, and it is the second longest river in Europe, after the [[Volga]]. It flows through ten countries, which is more than any other river in the world.&lt;ref name=&quot;atlas&quot;&gt;{{cite book |title=Sample atlas |page=20}}&lt;/ref&gt;

== Course ==
The river rises in the [[Black Forest]] in the south of [[Germany]]. It flows east through [[Austria]] and then south across the plain of [[Hungary]]. In its lower part it forms the border between [[Romania]] and [[Bulgaria]]. It forms a large delta before it flows into the [[Black Sea]]. Its main tributaries are the Inn, the Tisza and the Sava. Much of its water comes from rain and snow in the [[Alps]].

{| class=&quot;wikitable&quot;
|+ Capitals on the river
! City !! Country
|-
| [[Vienna]] || Austria
|-
| [[Bratislava]] || Slovakia
|-
| [[Budapest]] || Hungary
|-
| [[Belgrade]] || Serbia
|}

== People ==
Four capital cities are on the banks of the Danube. The river has been important for trade for thousands of years, and it was once the northern border of the [[Roman Empire]]. Today a canal joins it to the Main and the [[Rhine]], so ships can carry goods from the North Sea to the Black Sea. There are many dams on the river, which are used to make electricity.

== Wildlife ==
The delta is home to about 300 kinds of birds.&lt;ref name=&quot;atlas&quot; /&gt; Many of them come there in spring to build their nests. Most of the delta is now protected.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>q18ga7bxxrzd0jsqofdpd3ojhpnadwp</sha1>
    </revision>
  </page>
  <page>
    <title>Rhine</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>1005</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1005</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1516" sha1="c0iz22mrco8thgzxnkdm093982c0fto" xml:space="preserve">{{Infobox river
| name = Rhine
| length = {{convert|1230|km|mi|abbr=on}}
| mouth = [[North Sea]]
}}
The '''Rhine''' ({{lang-de|Rhein}}) is a [[river]] in western [[Europe]]. It is about {{convert|1230|km|mi}} long. It is one of the most important rivers in the world for transport.&lt;ref&gt;{{cite book |title=Sample atlas |page=21}}&lt;/ref&gt;

== Course ==
The river rises in the [[Alps]] in [[Switzerland]]. It flows through Lake Constance and then west to the city of [[Basel]]. There it turns north and forms the border between [[France]] and [[Germany]]. In its middle part it flows through a deep and narrow valley. In the [[Netherlands]] it forms a large delta before it flows into the [[North Sea]]. Its main tributaries are the Aare, the Main and the Moselle.

== People ==
[[File:Rhine castle.jpg|thumb|upright=1.2|A [[castle]] above the river]]
The largest city on the river is [[Cologne]]. The port of [[Rotterdam]], which is the largest port in Europe, is near its mouth. Ships can sail from the sea as far as Basel, and they carry coal, oil and many other goods. There are many old castles on the hills above the river, and many people visit them every year. Grapes are grown on the slopes of the valley.

== Wildlife ==
In the 20th century the water was very dirty because of waste from factories and cities, and many of the fish died. Today the water is much cleaner, and some kinds of fish have come back to the river.

== See also ==
* [[Danube]]

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>c0iz22mrco8thgzxnkdm093982c0fto</sha1>
    </revision>
  </page>
  <page>
    <title>Volga</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>1006</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1006</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1401" sha1="sy3sle6o0dqjj1p9vyflav3mjpabl08" xml:space="preserve">{{Infobox river
| name = Volga
| length = {{convert|3530|km|mi|abbr=on}}
| mouth = [[Caspian Sea]]
}}
The '''Volga''' is a [[river]] in the west of [[Russia]]. It is about {{convert|3530|km|mi}} long, and it is the longest river in [[Europe]].&lt;ref&gt;{{cite book |title=Sample atlas |page=22}}&lt;/ref&gt; It also carries more water than any other river in Europe.

== Course ==
The river rises in low hills to the north-west of [[Moscow]]. It flows east through forests and then south across a wide, dry plain. It forms a large delta before it flows into the [[Caspian Sea]]. Its main tributaries are the Oka and the Kama. Most of its water comes from snow, so the river is highest in spring, when the snow melts. In winter much of the river is covered by ice for about three months.

== People ==
Many of the largest cities in Russia are on the banks of the Volga, such as [[Kazan]] and [[Samara]]. The river has been important for trade for more than a thousand years. Canals join it to Moscow and to the river Don, and ships use it to carry wood, oil and grain. There are many large dams on the river. They are used to make electricity, and they give water for farms in the dry south.

== Wildlife ==
The delta is the largest in Europe, and it is home to many kinds of fish and birds. The most famous fish is the [[sturgeon]], which is now rare.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>sy3sle6o0dqjj1p9vyflav3mjpabl08</sha1>
    </revision>
  </page>
  <page>
    <title>River Thames</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>1007</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1007</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1489" sha1="izgxe0tzgf0rvo6qu98tls1d3jt8bkz" xml:space="preserve">{{Infobox river
| name = Thames
| length = {{convert|346|km|mi|abbr=on}}
| mouth = [[North Sea]]
}}
The '''Thames''' is a [[river]] in the south of [[England]]. It is about {{convert|346|km|mi}} long, and it is the second longest river in the [[United Kingdom]], after the Severn. It is famous because it flows through [[London]].&lt;ref&gt;{{cite book |title=Sample atlas |page=23}}&lt;/ref&gt;

== Course ==
The river rises in low hills in the west of England. It flows east through [[Oxford]] and London and into the [[North Sea]]. Near its source the river is small, and in a dry summer there may be no water in it. In its lower part the river is wide, and the water rises and falls with the [[tide]] twice a day. Its main tributaries are the Kennet and the Lea.

== People ==
[[File:Tower Bridge.jpg|thumb|[[Tower Bridge]] in London]]
People have lived along the Thames for thousands of years. The Romans built a bridge over the river, and the city grew around it. In the 19th century London was the largest port in the world. Today most large ships stop near the mouth of the river, and the upper part is used by small boats. A large barrier protects the city from floods.

== Wildlife ==
In the past the water was very dirty, and almost no fish could live in the lower part of the river. Today the water is much cleaner. The river is home to more than 100 kinds of fish, and to birds such as the [[mute swan]] and the [[grey heron]].

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>izgxe0tzgf0rvo6qu98tls1d3jt8bkz</sha1>
    </revision>
  </page>
  <page>
    <title>Mississippi River</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>1008</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1008</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1418" sha1="2070mo2a7ngp2fwhf8w7iqid8s2qhp6" xml:space="preserve">{{Infobox river
| name = Mississippi
| length = {{convert|3770|km|mi|abbr=on}}
| mouth = [[Gulf of Mexico]]
}}
The '''Mississippi''' is a [[river]] in the [[United States]]. It is about {{convert|3770|km|mi}} long, and it is one of the longest rivers in [[North America]]. Its basin covers most of the middle of the country.&lt;ref&gt;{{cite book |title=Sample atlas |page=30}}&lt;/ref&gt;

== Course ==
The river flows out of a small lake in the north of [[Minnesota]]. It flows south across a wide plain and into the [[Gulf of Mexico]]. For much of its way it forms the border between states. Its main tributaries are the Missouri, which rises in the [[Rocky Mountains]], and the Ohio. In its lower part the river is wide and slow. It carries a lot of mud and sand, which form a large delta at its mouth.

== People ==
Many cities are on the banks of the river, such as [[Memphis]] and [[New Orleans]]. In the 19th century steam boats carried people and cotton along it. Today the river is still very important for transport, and it is used to carry grain, coal and oil. The land along the river has rich soil and is good for farms. The river often floods in spring, so high banks have been built to protect the cities.

== Wildlife ==
The river is home to many kinds of fish and turtles. Millions of birds follow the valley when they fly south for the winter.

== References ==
{{Reflist}}

[[Category:Rivers of North America]]</text>
      <sha1>2070mo2a7ngp2fwhf8w7iqid8s2qhp6</sha1>
    </revision>
  </page>
  <page>
    <title>Yangtze</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>1009</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1009</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1461" sha1="qksqqnl99k5dvj6bqryq5wls24b7n9t" xml:space="preserve">{{Infobox river
| name = Yangtze
| length = {{convert|6300|km|mi|abbr=on}}
| mouth = [[East China Sea]]
}}
The '''Yangtze''' is a [[river]] in [[China]]. It is about {{convert|6300|km|mi}} long. It is the longest river in [[Asia]] and the third longest river in the world, after the [[Nile]] and the [[Amazon River|Amazon]].&lt;ref&gt;{{cite book |title=Sample atlas |page=40}}&lt;/ref&gt; Its Chinese name, {{lang|zh-Latn|Chang Jiang}}, means &quot;long river&quot;.

== Course ==
The river rises in the high mountains in the west of China, where its water comes from glaciers and snow. It flows south and then east through deep and narrow valleys. In its lower part it flows across a wide plain with many lakes. It flows into the East China Sea near [[Shanghai]]. Its main tributaries are the Min and the Han. The river is highest in summer, when there is a lot of rain, and it often floods.

== People ==
About a third of the people of China live in the basin of the river. The land has rich soil, and much of the rice of the country is grown there. Many large cities are on the banks of the river, such as [[Wuhan]] and [[Nanjing]]. Ships use the river to carry goods between these cities and the sea. The [[Three Gorges Dam]] is one of the largest dams in the world. It is used to make electricity and to hold back the floods.

== Wildlife ==
The river is home to many kinds of fish, but some of them are now very rare.

== References ==
{{Reflist}}

[[Category:Rivers of Asia]]</text>
      <sha1>qksqqnl99k5dvj6bqryq5wls24b7n9t</sha1>
    </revision>
  </page>
  <page>
    <title>Ganges</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>1010</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1010</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1461" sha1="ncbc7xcwyuaff1ie9zkq7h9alj18ihv" xml:space="preserve">{{Infobox river
| name = Ganges
| length = {{convert|2500|km|mi|abbr=on}}
| mouth = [[Bay of Bengal]]
}}
The '''Ganges''', also called the '''Ganga''', is a [[river]] in the south of [[Asia]]. It is about {{convert|2500|km|mi}} long. It flows through [[India]] and [[Bangladesh]], and more people live in its basin than in almost any other.&lt;ref&gt;{{cite book |title=Sample atlas |page=41}}&lt;/ref&gt;

== Course ==
The river rises in the [[Himalayas]], where its water comes from a glacier. It flows south and then east across the wide plain of northern India. Its main tributaries are the Yamuna and the Ghaghara. In Bangladesh it joins the Brahmaputra, and the two rivers form the largest delta in the world. From there the water flows into the [[Bay of Bengal]]. The river is highest in the wet season, and it often floods.

== People ==
People have lived along the Ganges for thousands of years. The plain has rich soil, and the river gives water for farms where rice and wheat are grown. The river is holy to [[Hinduism|Hindus]], and millions of people visit it every year. The most famous city on the river is [[Varanasi]]. In many places the water is very dirty because of waste from factories and cities.

== Wildlife ==
The river is home to many kinds of fish and turtles, and to a rare kind of dolphin. Part of the delta is covered by forest, where tigers live. Much of this forest is now protected.

== References ==
{{Reflist}}

[[Category:Rivers of Asia]]</text>
      <sha1>ncbc7xcwyuaff1ie9zkq7h9alj18ihv</sha1>
    </revision>
  </page>
  <page>
    <title>Congo River</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>1011</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1011</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1447" sha1="t0w5u3yex8x70zdgtxmdjylytinpo5d" xml:space="preserve">{{Infobox river
| name = Congo
| length = {{convert|4700|km|mi|abbr=on}}
| mouth = [[Atlantic Ocean]]
}}
The '''Congo''' is a [[river]] in central [[Africa]]. It is about {{convert|4700|km|mi}} long, and it is the second longest river in Africa, after the [[Nile]]. It is the deepest river in the world.&lt;ref&gt;{{cite book |title=Sample atlas |page=13}}&lt;/ref&gt; It carries more water than any other river in Africa.

== Course ==
The river rises in the high ground of [[Zambia]]. It flows north, then west and then south, and it crosses the [[equator]] twice. It flows into the [[Atlantic Ocean]]. Its main tributaries are the Ubangi and the Kasai. Most of the basin is covered by rainforest. There is always rain in some part of the basin, so the river carries a lot of water all year.

== People ==
The largest city on the river is [[Kinshasa]]. The city of [[Brazzaville]] is on the other bank. There are few roads in the forest, so the river is very important for transport. Boats carry people and goods along its middle part. Ships cannot sail there from the sea, because there are large waterfalls in the lower part of the river. Dams at the waterfalls are used to make electricity.

== Wildlife ==
The river is home to about 700 kinds of fish, and many of them are not found in any other part of the world. Crocodiles also live in the water. Elephants and gorillas live in the forest.

== References ==
{{Reflist}}

[[Category:Rivers of Africa]]</text>
      <sha1>t0w5u3yex8x70zdgtxmdjylytinpo5d</sha1>
    </revision>
  </page>
  <page>
    <title>Mekong</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>1012</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1012</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1488" sha1="m2g22bmf06i4whupcewwbxigvcyk6g2" xml:space="preserve">{{Infobox river
| name = Mekong
| length = {{convert|4350|km|mi|abbr=on}}
| mouth = [[South China Sea]]
}}
The '''Mekong''' is a [[river]] in the south-east of [[Asia]]. It is about {{convert|4350|km|mi}} long, and it is one of the longest rivers in Asia. It flows through six countries.&lt;ref&gt;{{cite book |title=Sample atlas |page=42}}&lt;/ref&gt;

== Course ==
The river rises in the high mountains in the west of [[China]], not far from the source of the [[Yangtze]]. It flows south through deep and narrow valleys. In its middle part it forms the border between [[Laos]] and [[Thailand]]. It then flows across the plain of [[Cambodia]]. In the south of [[Vietnam]] it forms a large delta before it flows into the South China Sea. The river is highest in the wet season, when it floods the land on both banks.

== People ==
[[File:Mekong market.jpg|thumb|A market on boats in the [[river delta|delta]]]]
Millions of people live along the river, and many of them catch fish for food. The largest city on the river is [[Phnom Penh]]. The delta has rich soil, and much of the rice of Vietnam is grown there. Many dams have been built on the upper part of the river. They are used to make electricity, but they also hold back the mud that the delta needs.

== Wildlife ==
The river is home to about a thousand kinds of fish. Some of them are among the largest fish that live in fresh water. A rare kind of dolphin also lives in the river.

== References ==
{{Reflist}}

[[Category:Rivers of Asia]]</text>
      <sha1>m2g22bmf06i4whupcewwbxigvcyk6g2</sha1>
    </revision>
  </page>
  <page>
    <title>Mountain</title>
    <ns>0</ns>
    <id>13</id>
    <revision>
      <id>1013</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1013</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1499" sha1="2vouf9di7derw4x1z4nxos3v7ame3o7" xml:space="preserve">{{Short description|Land that rises high above the land around it}}
[[File:Mountain range.jpg|thumb|A mountain range in [[winter]]]]
A '''mountain''' is a part of the land that is much higher than the land around it. A mountain is higher than a [[hill]], and its slopes are often steep. The top of a mountain is called its summit, and a long line of mountains is called a range. The highest mountain in the world is [[Mount Everest]].&lt;ref&gt;{{cite book |title=Sample atlas |page=2}}&lt;/ref&gt;

== How mountains form ==
The surface of the [[Earth]] is made of large plates of rock, which move very slowly. Most mountains were formed when two plates pushed against each other. This takes millions of years. Other mountains are [[volcano]]es, which are made of layers of lava and ash. Over time, rain, wind and ice wear the rock away, so old mountains are often lower than young mountains.

== Climate and wildlife ==
The air is colder and thinner at the top of a mountain than at the bottom. The lower slopes are often covered by forest. Higher up it is too cold for [[tree]]s, and only grass and small plants can grow. The highest mountains are covered by snow and ice all year. Many of the longest [[river]]s in the world rise in the mountains.

== People ==
Few people live in high mountains, because the soil is poor and the winter is long. Many people visit them to walk, to climb or to ski.

== See also ==
* [[Alps]]
* [[Andes]]
* [[Himalayas]]

== References ==
{{Reflist}}

[[Category:Mountains| ]]</text>
      <sha1>2vouf9di7derw4x1z4nxos3v7ame3o7</sha1>
    </revision>
  </page>
  <page>
    <title>Mount Everest</title>
    <ns>0</ns>
    <id>14</id>
    <revision>
      <id>1014</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1014</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1462" sha1="2t3q51k4h66csx0rru492p3upqcn8ix" xml:space="preserve">{{Infobox mountain
| name = Mount Everest
| elevation_m = 8849
| range = [[Himalayas]]
}}
'''Mount Everest''' is a [[mountain]] in the [[Himalayas]], on the border between [[Nepal]] and [[China]]. It is {{convert|8849|m|ft}} high, and it is the highest mountain in the world.&lt;ref&gt;{{cite book |title=Sample atlas |page=50}}&lt;/ref&gt;

== Geography ==
The mountain was formed when two plates pushed against each other, and it is still rising very slowly. The rock at the summit was once at the bottom of the sea. The upper slopes are covered by snow and ice all year, and several large glaciers flow down into the valleys. At the summit it is always very cold, and the wind is often very strong. No plants can grow there. The southern side of the mountain is part of a national park.

== Climbing ==
[[File:Everest camp.jpg|thumb|Tents at the foot of the mountain]]
The mountain was first climbed in 1953. Today hundreds of people climb it every year, most of them in May, when the weather is best. There are two main routes to the summit, one from the south and one from the north. The climb takes about two months, because the body needs time to get used to the thin air. Most climbers carry [[oxygen]] with them.

The climb is very dangerous. The weather can change quickly, and many people have died on the mountain. Many more people walk to the foot of the mountain but do not try to reach the summit.

== References ==
{{Reflist}}

[[Category:Mountains of Asia]]</text>
      <sha1>2t3q51k4h66csx0rru492p3upqcn8ix</sha1>
    </revision>
  </page>
  <page>
    <title>K2</title>
    <ns>0</ns>
    <id>15</id>
    <revision>
      <id>1015</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1015</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1372" sha1="iweu2cbrl6pxmi0wtbo16jo0lxnc4d6" xml:space="preserve">{{Infobox mountain
| name = K2
| elevation_m = 8611
| range = [[Karakoram]]
}}
'''K2''' is a [[mountain]] in the Karakoram range in [[Asia]]. It is {{convert|8611|m|ft}} high, and it is the second highest mountain in the world, after [[Mount Everest]].&lt;ref&gt;{{cite book |title=Sample atlas |page=51}}&lt;/ref&gt; Its name comes from a list that was made when the range was first measured.

== Geography ==
The mountain has the shape of a pyramid, and it is very steep on all sides. It is covered by snow and ice all year. Some of the longest glaciers in Asia are in the valleys around it, and their water flows into the [[Indus River|Indus]]. The land around the mountain is high, cold and dry, and very few plants can grow there. No people live near the mountain, and it cannot be seen from any town.

== Climbing ==
The mountain was first climbed in 1954. It was not climbed in winter until 2021. It is harder to climb than Mount Everest, because the slopes are steeper and the weather is worse. Most climbers come from the south, through [[Pakistan]], and they must walk for about a week to reach the foot of the mountain. The best time to climb is in July and August.

The climb is very dangerous. Rocks and ice often fall down the slopes, and storms can last for many days. Many people have died on the mountain.

== References ==
{{Reflist}}

[[Category:Mountains of Asia]]</text>
      <sha1>iweu2cbrl6pxmi0wtbo16jo0lxnc4d6</sha1>
    </revision>
  </page>
  <page>
    <title>Mont Blanc</title>
    <ns>0</ns>
    <id>16</id>
    <revision>
      <id>1016</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1016</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1403" sha1="4k7pwe28xh8zlbups1cnf4eds90y147" xml:space="preserve">{{Infobox mountain
| name = Mont Blanc
| elevation_m = 4806
| range = [[Alps]]
}}
'''Mont Blanc''' is a [[mountain]] in the [[Alps]], on the border between [[France]] and [[Italy]]. It is about {{convert|4806|m|ft}} high, and it is the highest mountain in the Alps.&lt;ref&gt;{{cite book |title=Sample atlas |page=52}}&lt;/ref&gt; Its name means &quot;white mountain&quot; in French.

== Geography ==
The mountain is made of a hard rock called [[granite]]. The summit is covered by a thick layer of snow and ice, so its height changes a little from year to year. Several large glaciers flow down into the valleys. They have become much smaller in the last hundred years, because the climate is getting warmer. The lower slopes are covered by forests of [[Norway spruce|spruce]] and [[European larch|larch]]. Wild goats live on the rocks above the forest.

== Climbing ==
The mountain was first climbed in 1786. Today thousands of people climb it every year, most of them in summer. The climb takes two or three days, and climbers sleep in huts on the way to the summit. The main route is not very steep, but it can be dangerous, because the weather can change quickly.

== People ==
The town of [[Chamonix]] is at the foot of the mountain. Many people visit it to walk in summer and to ski in winter. A long road tunnel under the mountain joins France to Italy.

== References ==
{{Reflist}}

[[Category:Mountains of Europe]]</text>
      <sha1>4k7pwe28xh8zlbups1cnf4eds90y147</sha1>
    </revision>
  </page>
  <page>
    <title>Matterhorn</title>
    <ns>0</ns>
    <id>17</id>
    <revision>
      <id>1017</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1017</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1495" sha1="rqq4bfs4ivky9fglsa2a9hw1iri8wk2" xml:space="preserve">{{Infobox mountain
| name = Matterhorn
| elevation_m = 4478
| range = [[Alps]]
}}
The '''Matterhorn''' ({{lang-it|Cervino}}) is a [[mountain]] in the [[Alps]], on the border between [[Switzerland]] and [[Italy]]. It is {{convert|4478|m|ft}} high. It is not the highest mountain in the Alps, but it is one of the most famous mountains in the world.&lt;ref&gt;{{cite book |title=Sample atlas |page=53}}&lt;/ref&gt;

== Geography ==
[[File:Matterhorn lake.jpg|thumb|The mountain seen from the east, with a small [[lake]] in front]]
The mountain has the shape of a pyramid, with four steep sides. It got this shape from glaciers, which wore the rock away over thousands of years. The sides are so steep that little snow stays on them. The snow falls down the slopes to the glaciers at the foot of the mountain. Water from the northern side flows into the Rhône, and water from the southern side flows into the Po.

== Climbing ==
The mountain was first climbed in 1865. It was one of the last high mountains in the Alps to be climbed. Today thousands of people climb it every year, most of them in summer. They sleep in a hut and start for the summit very early in the morning. The climb is dangerous, because rocks often fall, and many people have died on the mountain.

== People ==
The town of [[Zermatt]] is at the foot of the mountain. It was once a small village of farms. Today many people visit it to see the mountain, to walk and to ski.

== References ==
{{Reflist}}

[[Category:Mountains of Europe]]</text>
      <sha1>rqq4bfs4ivky9fglsa2a9hw1iri8wk2</sha1>
    </revision>
  </page>
  <page>
    <title>Mount Kilimanjaro</title>
    <ns>0</ns>
    <id>18</id>
    <revision>
      <id>1018</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1018</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1399" sha1="hnnm9nz5uy7bh6r4m7wcbm7a9w0z6tl" xml:space="preserve">{{Infobox mountain
| name = Mount Kilimanjaro
| elevation_m = 5895
| type = [[Volcano]]
}}
'''Mount Kilimanjaro''' is a [[volcano]] in the north of [[Tanzania]], near the border with [[Kenya]]. It is {{convert|5895|m|ft}} high, and it is the highest [[mountain]] in [[Africa]].&lt;ref&gt;{{cite book |title=Sample atlas |page=54}}&lt;/ref&gt; It is not part of a range, and it can be seen from far across the plain.

== Geography ==
The mountain is made of layers of lava and ash. It has not erupted for many thousands of years. It is near the equator, but there is ice at the summit all year. The glaciers have become much smaller in the last hundred years.

The lower slopes have rich soil, and coffee and bananas are grown there. Above the farms the slopes are covered by rainforest, which is home to monkeys and many kinds of birds. Higher up it is too cold and dry for trees, and only grass and small plants can grow. The upper part of the mountain is a national park.

== Climbing ==
The mountain was first climbed in 1889. Today thousands of people climb it every year, most of them in the dry season. There are several routes to the summit, and the climb takes about a week. The slopes are not very steep, so climbers do not need ropes. But the air is very thin near the top, and many people do not reach the summit.

== References ==
{{Reflist}}

[[Category:Mountains of Africa]]
[[Category:Volcanoes]]</text>
      <sha1>hnnm9nz5uy7bh6r4m7wcbm7a9w0z6tl</sha1>
    </revision>
  </page>
  <page>
    <title>Mount Fuji</title>
    <ns>0</ns>
    <id>19</id>
    <revision>
      <id>1019</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1019</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1379" sha1="3pini7f6h0zio7fksxkwdywehe3q5dh" xml:space="preserve">{{Infobox mountain
| name = Mount Fuji
| elevation_m = 3776
| type = [[Volcano]]
}}
'''Mount Fuji''' is a [[volcano]] on the island of Honshu in [[Japan]]. It is {{convert|3776|m|ft}} high, and it is the highest [[mountain]] in the country.&lt;ref&gt;{{cite book |title=Sample atlas |page=55}}&lt;/ref&gt; On a clear day it can be seen from [[Tokyo]], which is about {{convert|100|km|mi}} away.

== Geography ==
The mountain has the shape of a cone, and it is made of layers of lava and ash. There is a deep crater at the summit. The volcano last erupted in 1707, when ash fell on the farms and towns to the east. The upper slopes are covered by snow for much of the year, and the lower slopes are covered by forest. There are five lakes at the foot of the mountain. The mountain and the lakes are part of a national park.

== Climbing ==
Many thousands of people climb the mountain every year, most of them in July and August. There are four main routes to the summit, and there are huts on the way. Many people climb at night, so that they can see the [[Sun]] rise from the top. In winter the climb is very dangerous, because of the ice and the strong wind.

== People ==
The mountain has been a holy place for more than a thousand years. It is a symbol of Japan, and it is shown in many famous pictures.

== References ==
{{Reflist}}

[[Category:Mountains of Asia]]
[[Category:Volcanoes]]</text>
      <sha1>3pini7f6h0zio7fksxkwdywehe3q5dh</sha1>
    </revision>
  </page>
  <page>
    <title>Mount Etna</title>
    <ns>0</ns>
    <id>20</id>
    <revision>
      <id>1020</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1020</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1509" sha1="rbxl7x81xeb1f7txymkqhn3zkbgvdh2" xml:space="preserve">{{Infobox mountain
| name = Mount Etna
| elevation_m = 3400
| type = [[Volcano]]
}}
'''Mount Etna''' is a [[volcano]] on the island of [[Sicily]], in the south of [[Italy]]. It is about {{convert|3400|m|ft}} high, and it is the highest [[mountain]] on the island. It is one of the most active volcanoes in the world.&lt;ref&gt;{{cite web |url=https://example.org/etna |title=Sample page on volcanoes}}&lt;/ref&gt;

== Geography ==
The mountain is made of layers of lava and ash. There are several large craters at the summit and hundreds of small craters on the slopes. The volcano erupts almost every year, so its height changes from time to time. Most of the lava flows slowly, and it is not often dangerous to people. In 1669 the lava covered many villages and reached the sea.

The upper slopes are covered by snow in winter, and very few plants can grow there. Lower down there are forests of [[English oak|oak]], pine and [[European beech|beech]]. Much of the mountain is now protected.

== People ==
[[File:Etna at night.jpg|thumb|[[Lava]] on the slopes at night]]
The city of [[Catania]] is at the foot of the mountain. People have lived near the volcano for thousands of years, because the ash makes rich soil. Grapes, olives and oranges are grown on the lower slopes. Many people visit the mountain to see the craters in summer and to ski in winter. When the volcano erupts, ash often falls on the towns and roads around it.

== References ==
{{Reflist}}

[[Category:Mountains of Europe]]
[[Category:Volcanoes]]</text>
      <sha1>rbxl7x81xeb1f7txymkqhn3zkbgvdh2</sha1>
    </revision>
  </page>
  <page>
    <title>Aconcagua</title>
    <ns>0</ns>
    <id>21</id>
    <revision>
      <id>1021</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1021</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1393" sha1="t28aviizhujbij11aldn0d8obu78p4y" xml:space="preserve">{{Infobox mountain
| name = Aconcagua
| elevation_m = 6961
| range = [[Andes]]
}}
'''Aconcagua''' is a [[mountain]] in the [[Andes]], in the west of [[Argentina]], near the border with [[Chile]]. It is {{convert|6961|m|ft}} high. It is the highest mountain in [[South America]], and the highest mountain in the world outside [[Asia]].&lt;ref&gt;{{cite book |title=Sample atlas |page=56}}&lt;/ref&gt;

== Geography ==
The mountain was formed when two plates pushed against each other. Much of its rock came from old volcanoes, but it is not a volcano today. The land around the mountain is high, cold and dry, and there are no trees. Only grass and small plants grow in the valleys. There are several glaciers on the eastern and southern slopes. Their water flows down to the plain, where it is used for farms. The mountain is part of a large park, which is home to foxes and to birds such as the condor.

== Climbing ==
The mountain was first climbed in 1897. Today thousands of people try to climb it every year, most of them between December and February, when it is summer there. The main route is on the northern side. It is not very steep, so climbers do not need ropes. The climb takes two or three weeks, because the body needs time to get used to the thin air. At the summit it is very cold, and the wind is often very strong.

== References ==
{{Reflist}}

[[Category:Mountains of South America]]</text>
      <sha1>t28aviizhujbij11aldn0d8obu78p4y</sha1>
    </revision>
  </page>
  <page>
    <title>Alps</title>
    <ns>0</ns>
    <id>22</id>
    <revision>
      <id>1022</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1022</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1630" sha1="nxyejws0ojnvs3bfzr28vfs2b6pzfw8" xml:space="preserve">{{Infobox mountain
| name = Alps
| highest = [[Mont Blanc]]
| length_km = 1200
}}
The '''Alps''' are a range of [[mountain]]s in central [[Europe]]. The range is about {{convert|1200|km|mi}} long, and it runs through eight countries, from [[France]] in the west to [[Slovenia]] in the east. The highest mountain in the range is [[Mont Blanc]].&lt;ref&gt;{{cite book |title=Sample atlas |page=57}}&lt;/ref&gt;

== Geography ==
The Alps were formed millions of years ago, when two plates pushed against each other. In the past the whole range was covered by ice, which made deep valleys and large lakes. There are still many glaciers, but they have become much smaller in the last hundred years. Some of the most important rivers in Europe rise in the Alps, such as the [[Rhine]], the Rhône and the Po.

{| class=&quot;wikitable sortable&quot;
! Mountain !! Height (m)
|-
| [[Mont Blanc]] || style=&quot;text-align:right&quot; | 4,806
|-
| Monte Rosa || style=&quot;text-align:right&quot; | 4,634
|-
| [[Matterhorn]] || style=&quot;text-align:right&quot; | 4,478
|}

== Wildlife ==
The lower slopes are covered by forests of beech, spruce and larch. Above the forest there is grass, with many kinds of flowers in summer. The mountains are home to wild goats and to birds such as the [[golden eagle]].

== People ==
People have lived in the valleys for thousands of years. Farmers take their cows up to the high slopes in summer, and the milk is used to make cheese. Today millions of people visit the Alps every year to walk, to climb or to ski. There are many dams in the mountains, which are used to make electricity.

== References ==
{{Reflist}}

[[Category:Mountains of Europe]]</text>
      <sha1>nxyejws0ojnvs3bfzr28vfs2b6pzfw8</sha1>
    </revision>
  </page>
  <page>
    <title>Andes</title>
    <ns>0</ns>
    <id>23</id>
    <revision>
      <id>1023</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1023</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1468" sha1="8xwcygsqrekbhd1iixzur3t4o0oo9p2" xml:space="preserve">{{Infobox mountain
| name = Andes
| highest = [[Aconcagua]]
| length_km = 7000
}}
The '''Andes''' are a range of [[mountain]]s in the west of [[South America]]. The range is more than {{convert|7000|km|mi}} long, and it is the longest range on land in the world. It runs through seven countries. The highest mountain in the range is [[Aconcagua]].&lt;ref&gt;{{cite book |title=Sample atlas |page=58}}&lt;/ref&gt;

== Geography ==
The Andes were formed when a plate under the [[Pacific Ocean]] pushed against South America. The plates are still moving, so there are many volcanoes in the range. The northern part is warm and wet, and its lower slopes are covered by rainforest. The middle part is very dry, and it has a wide, high plain. The southern part is cold, and it has many glaciers and lakes. The [[Amazon River|Amazon]] and many of its tributaries rise in the Andes.

== Wildlife ==
The mountains are home to many kinds of plants and animals that are not found in any other part of the world. The most famous bird is the [[Andean condor|condor]], which is one of the largest birds that can fly.

== People ==
People have lived in the Andes for thousands of years, and potatoes were first grown there. Some of the highest cities in the world are in the range, such as [[La Paz]] and [[Quito]]. The mountains are rich in [[metal]]s, and there are many large mines for [[copper]], [[silver]] and [[tin]].

== References ==
{{Reflist}}

[[Category:Mountains of South America]]</text>
      <sha1>8xwcygsqrekbhd1iixzur3t4o0oo9p2</sha1>
    </revision>
  </page>
  <page>
    <title>Himalayas</title>
    <ns>0</ns>
    <id>24</id>
    <revision>
      <id>1024</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1024</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1438" sha1="2gyn4hs5is0win2kxralymf1aukgfie" xml:space="preserve">{{Infobox mountain
| name = Himalayas
| highest = [[Mount Everest]]
| length_km = 2400
}}
The '''Himalayas''' are a range of [[mountain]]s in [[Asia]], to the north of the plain of [[India]]. The range is about {{convert|2400|km|mi}} long, and it is the highest range in the world. The highest mountain in the range is [[Mount Everest]].&lt;ref&gt;{{cite book |title=Sample atlas |page=59}}&lt;/ref&gt; The name means &quot;home of snow&quot;.

== Geography ==
The Himalayas were formed when India pushed against the rest of Asia. This began about 50&amp;nbsp;million years ago, and the mountains are still rising very slowly. The upper slopes are covered by snow and ice all year, and there are thousands of glaciers. Some of the most important rivers in Asia rise in or near the range, such as the [[Ganges]] and the Indus. The southern side gets a lot of rain in summer, but the northern side is cold and dry.

== Wildlife ==
The lower slopes are covered by forest, which is home to bears, monkeys and many kinds of birds. Higher up it is too cold for trees. Wild goats and the rare [[snow leopard]] live on the rocks above the forest.

== People ==
Millions of people live in the valleys, where rice and barley are grown on small farms. There are few roads, so animals are often used to carry goods. Some of the mountains are holy places. Many people visit the range every year to walk or to climb.

== References ==
{{Reflist}}

[[Category:Mountains of Asia]]</text>
      <sha1>2gyn4hs5is0win2kxralymf1aukgfie</sha1>
    </revision>
  </page>
  <page>
    <title>Solar System</title>
    <ns>0</ns>
    <id>25</id>
    <revision>
      <id>1025</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1025</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1600" sha1="0xuo4jmzl4fg7ktj6ljoq1qe6vnbdh0" xml:space="preserve">{{Short description|The Sun and everything that goes around it}}
The '''Solar System''' is made of the [[Sun]] and everything that goes around it. It has eight [[planet]]s, hundreds of moons and millions of smaller objects. It was formed about 4.6&amp;nbsp;billion years ago from a large cloud of gas and dust.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=1}}&lt;/ref&gt;

== Planets ==
The four planets that are closest to the Sun are [[Mercury (planet)|Mercury]], [[Venus]], [[Earth]] and [[Mars]]. They are small, and they are made of rock and metal. They have few moons and no rings. The four planets that are farthest from the Sun are [[Jupiter]], [[Saturn]], [[Uranus]] and [[Neptune]]. They are much larger than the Earth, and they do not have a solid surface. All of them have rings and many moons.

{| class=&quot;wikitable&quot;
! Planet !! Diameter (km) !! Year (Earth days)
|-
| Mercury || 4,880 || 88
|-
| Venus || 12,104 || 225
|-
| Earth || 12,742 || 365
|-
| Mars || 6,779 || 687
|}

== Other objects ==
Between Mars and Jupiter there are many small objects made of rock, which are called [[asteroid]]s. Beyond Neptune there are many small objects made of ice and rock. The most famous of them is [[Pluto]]. A [[comet]] is made of ice and dust, and it grows a long tail when it comes close to the Sun.

== Exploration ==
People have watched the planets for thousands of years. Five of them can be seen from the Earth without a telescope. All eight planets have now been studied by spacecraft, but people have only landed on the [[Moon]].

== References ==
{{Reflist}}

[[Category:Solar System| ]]</text>
      <sha1>0xuo4jmzl4fg7ktj6ljoq1qe6vnbdh0</sha1>
    </revision>
  </page>
  <page>
    <title>Sun</title>
    <ns>0</ns>
    <id>26</id>
    <revision>
      <id>1026</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1026</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1353" sha1="3zia2gzynwsqjnvgmedyn3b3a5gozd3" xml:space="preserve">{{Infobox star
| name = Sun
| diameter = 1,392,000 km
}}
The '''Sun''' is the [[star]] at the centre of the [[Solar System]]. The [[Earth]] and all the other planets go around it. It is about 109 times as wide as the Earth, and it is much heavier than all the planets together.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=2}}&lt;/ref&gt; Its light takes about eight minutes to reach the Earth.

== Structure ==
The Sun is a ball of very hot gas, and it does not have a solid surface. It is made mostly of [[hydrogen]] and [[helium]]. In the core, hydrogen is slowly turned into helium, and this makes the heat and light of the Sun. The temperature at the surface is about {{convert|5500|C|F}}, and the core is much hotter. There are often dark spots on the surface, which are colder than the gas around them. Some of these spots are larger than the Earth.

The Sun was formed about 4.6&amp;nbsp;billion years ago. It will shine for about five billion years more, and then it will become much larger and turn red.

== The Sun and the Earth ==
Almost all life on the Earth needs the Sun. Plants use its light to grow, and animals eat the plants. Its heat makes the wind and the rain. The light of the Sun is also used to make electricity. It is dangerous to look at the Sun, because it is so bright.

== References ==
{{Reflist}}

[[Category:Solar System]]</text>
      <sha1>3zia2gzynwsqjnvgmedyn3b3a5gozd3</sha1>
    </revision>
  </page>
  <page>
    <title>Mercury (planet)</title>
    <ns>0</ns>
    <id>27</id>
    <revision>
      <id>1027</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1027</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1445" sha1="k9shmhvm5dekwdczvvkpvno2x7xe6pv" xml:space="preserve">{{About|the planet|the metal|Mercury (element)}}
{{Infobox planet
| name = Mercury
| diameter = 4,880 km
| satellites = None
}}
'''Mercury''' is the first [[planet]] from the [[Sun]], and it is the smallest planet in the [[Solar System]]. It is about {{convert|4880|km|mi}} wide, so it is only a little larger than the [[Moon]]. It takes 88 days to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=3}}&lt;/ref&gt; It is named after the messenger of the Roman gods.

== Structure ==
Mercury is made of rock and metal, and it has a very large core of [[iron]]. The surface is grey, and it is covered by craters. It looks much like the surface of the Moon. The planet has almost no atmosphere, so there is no wind and no rain. It turns very slowly, and its days and nights are very long. In the day the temperature can reach {{convert|430|C|F}}, but at night it is very cold. There is ice at the bottom of some craters near the poles, where the light of the Sun never reaches. The planet has no moons and no rings.

== Exploration ==
Mercury can be seen from the Earth without a telescope, and people have known about it for thousands of years. It is hard to see, because it is always close to the Sun in the sky. The first spacecraft to visit the planet was ''[[Mariner 10]]'', in 1974. Another spacecraft later went around it for four years and made a map of the whole surface.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>k9shmhvm5dekwdczvvkpvno2x7xe6pv</sha1>
    </revision>
  </page>
  <page>
    <title>Venus</title>
    <ns>0</ns>
    <id>28</id>
    <revision>
      <id>1028</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1028</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1445" sha1="a624ys47coc53nlwdkrjd1g8c4opwvk" xml:space="preserve">{{Infobox planet
| name = Venus
| diameter = 12,104 km
| satellites = None
}}
'''Venus''' is the second [[planet]] from the [[Sun]], and it is the hottest planet in the [[Solar System]]. It is about {{convert|12100|km|mi}} wide, so it is only a little smaller than the [[Earth]]. It takes 225 days to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=4}}&lt;/ref&gt; It is named after the Roman goddess of love.

== Structure ==
[[File:Venus clouds.jpg|thumb|The clouds of Venus]]
Venus is made of rock and metal. The surface has wide plains, high mountains and many volcanoes, but it cannot be seen from space, because it is always covered by clouds. The atmosphere is very thick, and it is made mostly of [[carbon dioxide]]. This gas holds the heat of the Sun. The temperature at the surface is about {{convert|465|C|F}}, which is hot enough to melt [[lead]]. There is no water on the surface. The planet turns very slowly, and it turns the other way from most planets. It has no moons and no rings.

== Exploration ==
Venus can be seen from the Earth without a telescope. It is the brightest object in the night sky after the [[Moon]], and it is best seen in the early morning or in the evening. The first spacecraft to study the planet was ''Mariner 2'', in 1962. Several spacecraft have landed on the surface and sent back pictures, but they did not last long in the heat.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>a624ys47coc53nlwdkrjd1g8c4opwvk</sha1>
    </revision>
  </page>
  <page>
    <title>Earth</title>
    <ns>0</ns>
    <id>29</id>
    <revision>
      <id>1029</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1029</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1366" sha1="3t1lvopxmm5ww18kslvtwk5ml2o2xxt" xml:space="preserve">{{Infobox planet
| name = Earth
| diameter = 12,742 km
| satellites = 1 (the [[Moon]])
}}
The '''Earth''' is the third [[planet]] from the [[Sun]], and it is the only planet that is known to have life. It is about {{convert|12740|km|mi}} wide, and it is the fifth largest planet in the [[Solar System]]. It takes about 365 days to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=5}}&lt;/ref&gt; It has one moon and no rings.

== Structure ==
The Earth is made of rock and metal, and it has a hot core of [[iron]] and [[nickel]]. The surface is made of large plates of rock, which move very slowly. [[Mountain]]s and volcanoes are formed where the plates meet. About 71% of the surface is covered by water, and most of this water is in the sea. The land near the poles is covered by snow and ice all year. The atmosphere is made mostly of [[nitrogen]] and [[oxygen]].

== Days and seasons ==
The Earth turns once every day. It is day on the side that faces the Sun, and it is night on the other side. The Earth leans a little to one side, and this makes the seasons. When it is summer in the north, it is winter in the south.

== Life ==
Life began in the sea more than three billion years ago. Today the Earth is home to millions of kinds of plants and animals, and to about eight billion people.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>3t1lvopxmm5ww18kslvtwk5ml2o2xxt</sha1>
    </revision>
  </page>
  <page>
    <title>Moon</title>
    <ns>0</ns>
    <id>30</id>
    <revision>
      <id>1030</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1030</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1430" sha1="a42q37n7ix5z9ys4k3r3fdliiq9oqhv" xml:space="preserve">{{Infobox planet
| name = Moon
| diameter = 3,474 km
| satellite_of = [[Earth]]
}}
The '''Moon''' is a large ball of rock that goes around the [[Earth]]. It is about {{convert|3474|km|mi}} wide, and it is the fifth largest moon in the [[Solar System]]. It takes about 27 days to go around the Earth.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=6}}&lt;/ref&gt; It is the brightest object in the night sky, but its light comes from the [[Sun]].

== Structure ==
The Moon is made mostly of rock, and it has a small core of [[iron]]. The surface is grey, and it is covered by dust and craters. The dark parts are wide plains of old lava, and the light parts are hills and mountains. The Moon has almost no atmosphere, so there is no wind and no rain. It is very hot in the day and very cold at night. There is ice at the bottom of some craters near the poles.

The same side of the Moon always faces the Earth, so the other side can only be seen from space. The Moon pulls on the water of the sea, and this makes the [[tide]]s.

== Exploration ==
[[File:Moon landing.jpg|thumb|The surface in 1969]]
The first spacecraft to reach the Moon was ''Luna 2'', in 1959. People first landed there in 1969. Twelve people walked on the surface in the years 1969{{ndash}}1972, and they brought many rocks back to the Earth. These rocks show that the Moon is almost as old as the Earth.

== References ==
{{Reflist}}

[[Category:Solar System]]</text>
      <sha1>a42q37n7ix5z9ys4k3r3fdliiq9oqhv</sha1>
    </revision>
  </page>
  <page>
    <title>Mars</title>
    <ns>0</ns>
    <id>31</id>
    <revision>
      <id>1031</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1031</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1395" sha1="is4fxkpmjjcqqlhvozh09pqt8rwjuw4" xml:space="preserve">{{Infobox planet
| name = Mars
| diameter = 6,779 km
| satellites = 2
}}
'''Mars''' is the fourth [[planet]] from the [[Sun]], and it is the second smallest planet in the [[Solar System]]. It is about {{convert|6780|km|mi}} wide, so it is about half as wide as the [[Earth]]. It takes 687 days to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=7}}&lt;/ref&gt; It is named after the Roman god of war.

== Structure ==
Mars is made of rock and metal. The surface is a cold, dry desert. It is covered by dust that is rich in [[iron]], and this gives the planet its red colour. Mars has the largest volcano in the Solar System, which is more than twice as high as [[Mount Everest]]. It also has long, deep valleys. There is ice at both poles. Long ago there were rivers and lakes on the surface.

The atmosphere is very thin, and it is made mostly of carbon dioxide. There are often storms of dust, and some of them cover the whole planet. Mars has two small moons, which are called Phobos and Deimos.

== Exploration ==
Mars can be seen from the Earth without a telescope, and people have known about it for thousands of years. The first spacecraft to study the planet was ''Mariner 4'', in 1965. Many spacecraft have landed on the surface and sent back pictures. They have looked for signs of life, but no life has been found.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>is4fxkpmjjcqqlhvozh09pqt8rwjuw4</sha1>
    </revision>
  </page>
  <page>
    <title>Jupiter</title>
    <ns>0</ns>
    <id>32</id>
    <revision>
      <id>1032</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1032</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1391" sha1="7jhlwpzb65labie3lxzlr2ye2g7op1i" xml:space="preserve">{{Infobox planet
| name = Jupiter
| diameter = 139,820 km
}}
'''Jupiter''' is the fifth [[planet]] from the [[Sun]], and it is the largest planet in the [[Solar System]]. It is about 11 times as wide as the [[Earth]], and it is heavier than all the other planets together. It takes about 12 years to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=8}}&lt;/ref&gt; It is named after the king of the Roman gods.

== Structure ==
Jupiter is made mostly of hydrogen and helium, and it does not have a solid surface. It is covered by white and brown clouds, and the wind is very strong. There are many storms in the atmosphere. The largest of them is called the [[Great Red Spot]], and it is wider than the Earth. The planet turns very quickly, and its day is only about ten hours long.

== Moons and rings ==
Jupiter has more than 90 moons, and most of them are very small. The four largest moons were found in 1610. One of them, [[Ganymede (moon)|Ganymede]], is the largest moon in the Solar System. Another, Io, has hundreds of active volcanoes. The planet also has thin rings, which are made of dust and are hard to see.

== Exploration ==
Jupiter can be seen from the Earth without a telescope, and it is one of the brightest objects in the night sky. The first spacecraft to visit the planet was ''Pioneer 10'', in 1973.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>7jhlwpzb65labie3lxzlr2ye2g7op1i</sha1>
    </revision>
  </page>
  <page>
    <title>Saturn</title>
    <ns>0</ns>
    <id>33</id>
    <revision>
      <id>1033</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1033</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1464" sha1="7b2jmaji7k6wcvzmwzf125seoz5ru82" xml:space="preserve">{{Infobox planet
| name = Saturn
| diameter = 116,460 km
}}
'''Saturn''' is the sixth [[planet]] from the [[Sun]], and it is the second largest planet in the [[Solar System]], after [[Jupiter]]. It is about nine times as wide as the [[Earth]]. It takes about 29 years to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=9}}&lt;/ref&gt; It is named after the Roman god of farming.

== Structure ==
Saturn is made mostly of hydrogen and helium, and it does not have a solid surface. It is covered by pale yellow clouds, and the wind is very strong. It is very light for its size. The planet turns very quickly, and its day is less than eleven hours long.

== Moons and rings ==
[[File:Saturn rings.jpg|thumb|300px|The rings, seen by ''[[Cassini–Huygens|Cassini]]'']]
Saturn is famous for its rings, which are the largest and brightest in the Solar System. They are very wide but very thin, and they are made of many small pieces of ice. The planet has more than 100 moons, and most of them are very small. The largest moon is called [[Titan (moon)|Titan]]. It is larger than the planet Mercury, and it has a thick atmosphere.

== Exploration ==
Saturn can be seen from the Earth without a telescope, but a telescope is needed to see the rings. The first spacecraft to visit the planet was ''Pioneer 11'', in 1979. Another spacecraft later went around it for 13 years and sent back many pictures.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>7b2jmaji7k6wcvzmwzf125seoz5ru82</sha1>
    </revision>
  </page>
  <page>
    <title>Uranus</title>
    <ns>0</ns>
    <id>34</id>
    <revision>
      <id>1034</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1034</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1318" sha1="e0a3a9yvvxvqw6bdyq05sz4kf6onvbe" xml:space="preserve">{{Infobox planet
| name = Uranus
| diameter = 50,724 km
}}
'''Uranus''' is the seventh [[planet]] from the [[Sun]], and it is the third largest planet in the [[Solar System]]. It is about four times as wide as the [[Earth]]. It takes about 84 years to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=10}}&lt;/ref&gt; It is named after the Greek god of the sky.

== Structure ==
Uranus has a small core of rock, with a thick layer of water and other liquids around it. It does not have a solid surface. The atmosphere is very cold, and it is made mostly of hydrogen and helium. It also has some [[methane]], and this gives the planet its pale blue colour. The planet lies on its side, so its seasons are very long. Each pole has about 42 years of light and then about 42 years of night.

== Moons and rings ==
Uranus has more than 25 moons, which are made of ice and rock. The largest moon is called Titania, and it is less than half as wide as the [[Moon]]. The planet also has thin rings, which are dark and hard to see.

== Exploration ==
Uranus was found in 1781, and it was the first planet to be found with a telescope. The only spacecraft to visit the planet was ''[[Voyager 2]]'', in 1986. It found ten new moons and sent back many pictures.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>e0a3a9yvvxvqw6bdyq05sz4kf6onvbe</sha1>
    </revision>
  </page>
  <page>
    <title>Neptune</title>
    <ns>0</ns>
    <id>35</id>
    <revision>
      <id>1035</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1035</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1403" sha1="iugu3nqh0hxajaw5ym0ryteyjuxwmnw" xml:space="preserve">{{Infobox planet
| name = Neptune
| diameter = 49,244 km
}}
'''Neptune''' is the eighth [[planet]] from the [[Sun]], and it is the farthest planet in the [[Solar System]]. It is about four times as wide as the [[Earth]], and it is a little smaller than [[Uranus]]. It takes about 165 years to go around the Sun.&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=11}}&lt;/ref&gt; It is named after the Roman god of the sea.

== Structure ==
Neptune is much like Uranus. It has a core of rock, with a thick layer of water and other liquids around it, and it does not have a solid surface. The atmosphere is made mostly of hydrogen and helium, and methane gives the planet its blue colour. It is very cold, because it gets little heat from the Sun. There are large, dark storms in the atmosphere, and the wind is stronger than on any other planet.

== Moons and rings ==
Neptune has at least 16 moons, and most of them are very small. The largest moon is called [[Triton (moon)|Triton]]. Its surface is covered by ice, and it goes around the planet the other way from most large moons. The planet also has thin rings, which are hard to see.

== Exploration ==
Neptune cannot be seen from the Earth without a telescope. It was found in 1846, because it pulls on Uranus and changes its path. The only spacecraft to visit the planet was ''Voyager 2'', in 1989.

== References ==
{{Reflist}}

[[Category:Planets]]</text>
      <sha1>iugu3nqh0hxajaw5ym0ryteyjuxwmnw</sha1>
    </revision>
  </page>
  <page>
    <title>Pluto</title>
    <ns>0</ns>
    <id>36</id>
    <revision>
      <id>1036</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1036</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1387" sha1="pwve9p7kmhorravm0jjmng6s2dqesc6" xml:space="preserve">{{Infobox planet
| name = Pluto
| diameter = 2,377 km
| satellites = 5
}}
'''Pluto''' is a [[dwarf planet]] in the outer part of the [[Solar System]]. It is about {{convert|2377|km|mi}} wide, so it is smaller than the [[Moon]]. It takes about 248 years to go around the [[Sun]].&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=12}}&lt;/ref&gt; It is named after the Roman god of the dead.

== Structure ==
Pluto is made of ice and rock. It is very cold, because it gets little heat from the Sun. The temperature at the surface is about {{convert|-230|C|F}}. The surface has high mountains of ice and a wide, bright plain in the shape of a heart. The atmosphere is very thin, and it is made mostly of nitrogen.

== Moons ==
Pluto has five moons and no rings. The largest moon is called Charon, and it is about half as wide as Pluto. The same side of Charon always faces Pluto. The other four moons are very small.

== Exploration ==
Pluto cannot be seen from the Earth without a large telescope. It was found in 1930, and for many years it was called the ninth planet. Later, many other objects were found beyond [[Neptune]], and since 2006 Pluto has been called a dwarf planet. The only spacecraft to visit it was ''[[New Horizons]]'', in 2015. The spacecraft took more than nine years to get there, and it sent back many pictures.

== References ==
{{Reflist}}

[[Category:Solar System]]</text>
      <sha1>pwve9p7kmhorravm0jjmng6s2dqesc6</sha1>
    </revision>
  </page>
  <page>
    <title>Metal</title>
    <ns>0</ns>
    <id>37</id>
    <revision>
      <id>1037</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1037</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1401" sha1="huy3z104aawdzjzgii4z2ov7nfeixqm" xml:space="preserve">{{Short description|Shiny material that carries heat and electricity}}
A '''metal''' is a shiny material that carries heat and electricity well. Most metals are solid and strong, and they can be made into thin sheets or long wires. Most of the [[chemical element]]s are metals.&lt;ref&gt;{{cite book |title=Sample book of elements |page=1}}&lt;/ref&gt;

== Properties ==
Most metals are grey or white, but [[gold]] is yellow and [[copper]] is red. Some metals, such as [[lead]], are soft and heavy. Others, such as [[titanium]], are hard and light. Many metals react with air and water, and they slowly lose their shine. A metal is often mixed with other metals to make it harder or stronger. Such a mix is called an [[alloy]]. Some of the most important alloys are these:
* [[Steel]] is made of iron and carbon.
* [[Bronze]] is made of copper and tin.
* [[Brass]] is made of copper and zinc.

== Sources ==
A few metals are found in the ground as pure metal, but most are found in rocks called [[ore]]s. The ore is dug from a mine, and it is then heated to get the metal out. Old metal can be melted and used again.

== Uses ==
People have used metals for thousands of years. The first metals to be used were gold and copper. Today metals are used to make tools, coins, cars, ships and buildings. Small amounts of some metals are needed by plants and animals.

== References ==
{{Reflist}}

[[Category:Metals| ]]</text>
      <sha1>huy3z104aawdzjzgii4z2ov7nfeixqm</sha1>
    </revision>
  </page>
  <page>
    <title>Iron</title>
    <ns>0</ns>
    <id>38</id>
    <revision>
      <id>1038</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1038</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1416" sha1="doeahwcs9wasvqvq4emwmzkzoqyzc35" xml:space="preserve">{{Infobox element
| name = Iron
| symbol = Fe
| number = 26
}}
'''Iron''' is a [[chemical element]]. Its symbol is Fe, from the Latin word {{lang|la|ferrum}}, and its atomic number is 26. It is a strong, grey [[metal]], and it is used more than any other metal in the world.&lt;ref&gt;{{cite book |title=Sample book of elements |page=26}}&lt;/ref&gt;

== Properties ==
Iron melts at {{convert|1538|C|F}}. Pure iron is quite soft, but it becomes much harder when it is mixed with a little [[carbon]]. This alloy is called steel. Iron is pulled by a magnet. It reacts with air and water to form a red or brown layer called [[rust]], so it is often painted or covered with a thin layer of [[zinc]].

== Sources ==
Iron is one of the most common elements in the [[Earth]], and the core of the planet is made mostly of iron. Near the surface it is found in ores. The ore is heated with carbon to get the metal out. The largest mines are in [[Australia]] and [[Brazil]].

== Uses ==
[[File:Iron bridge.jpg|thumb|A [[bridge]] made of iron]]
People have used iron for more than three thousand years. Today most iron is used to make steel, which is cheap and strong. Steel is used to make tools, cars, ships, bridges and buildings. Old steel is often melted and used again. The body needs a small amount of iron to carry oxygen in the blood. It is found in foods such as meat and beans.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>doeahwcs9wasvqvq4emwmzkzoqyzc35</sha1>
    </revision>
  </page>
  <page>
    <title>Copper</title>
    <ns>0</ns>
    <id>39</id>
    <revision>
      <id>1039</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1039</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1386" sha1="9kfmhg587r6ppvn92lsrnu97argwore" xml:space="preserve">{{Infobox element
| name = Copper
| symbol = Cu
| number = 29
}}
'''Copper''' is a [[chemical element]]. Its symbol is Cu, from the Latin word {{lang|la|cuprum}}, and its atomic number is 29. It is a soft, red [[metal]], and it was one of the first metals to be used by people.&lt;ref&gt;{{cite book |title=Sample book of elements |page=29}}&lt;/ref&gt;

== Properties ==
Copper melts at {{convert|1085|C|F}}. It carries heat and electricity better than any other metal except [[silver]]. It is easy to bend, and it can be made into thin sheets or long wires. It reacts slowly with the air and forms a green layer, which protects the metal under it. This layer can be seen on the roofs of many old buildings.

== Sources ==
Copper is sometimes found in the ground as pure metal, but most of it is found in ores. The largest mines are in the [[Andes]], in [[Chile]] and [[Peru]]. A lot of old copper is melted and used again.

== Uses ==
People have used copper for about ten thousand years. Today most copper is used to make wires, which carry electricity in houses, cars and machines. It is also used to make water pipes, pots and coins. It is mixed with [[tin]] to make bronze and with [[zinc]] to make brass. These alloys are harder than pure copper. The body needs a very small amount of copper, which is found in foods such as nuts and seeds.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>9kfmhg587r6ppvn92lsrnu97argwore</sha1>
    </revision>
  </page>
  <page>
    <title>Gold</title>
    <ns>0</ns>
    <id>40</id>
    <revision>
      <id>1040</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1040</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1373" sha1="3jxvy4uos8squzzampknwsa65pia12w" xml:space="preserve">{{Infobox element
| name = Gold
| symbol = Au
| number = 79
}}
'''Gold''' is a [[chemical element]]. Its symbol is Au, from the Latin word {{lang|la|aurum}}, and its atomic number is 79. It is a soft, heavy, yellow [[metal]]. It is rare, and it is one of the most valuable metals in the world.&lt;ref&gt;{{cite book |title=Sample book of elements |page=79}}&lt;/ref&gt;

== Properties ==
Gold melts at {{convert|1064|C|F}}. It is about 19 times as heavy as water. It does not react with air or water, so it does not lose its shine. It carries heat and electricity well, and it can be made into thinner sheets than any other metal. Pure gold is very soft, so it is often mixed with [[silver]] or [[copper]] to make it harder.

== Sources ==
Gold is often found in the ground as pure metal. Small pieces can be found in the sand at the bottom of some [[river]]s, but today most gold comes from mines. Much of it comes from [[China]], [[Australia]] and [[Russia]]. Some of the deepest mines in the world are gold mines in the south of Africa.

== Uses ==
People have used gold for more than six thousand years. In the past it was used to make coins, and it was very important for trade. Today about half of all new gold is used to make jewellery, and much of the rest is kept in banks. Small amounts are used in computers and spacecraft.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>3jxvy4uos8squzzampknwsa65pia12w</sha1>
    </revision>
  </page>
  <page>
    <title>Silver</title>
    <ns>0</ns>
    <id>41</id>
    <revision>
      <id>1041</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1041</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1462" sha1="sjimjen21rumfwn6wxzb1mgj58thv94" xml:space="preserve">{{Infobox element
| name = Silver
| symbol = Ag
| number = 47
}}
'''Silver''' is a [[chemical element]]. Its symbol is Ag, from the Latin word {{lang|la|argentum}}, and its atomic number is 47. It is a soft, white, shiny [[metal]]. It is rare, but it is more common than [[gold]].&lt;ref&gt;{{cite book |title=Sample book of elements |page=47}}&lt;/ref&gt;

== Properties ==
Silver melts at {{convert|962|C|F}}. It carries heat and electricity better than any other metal. It can be made into thin sheets or long wires. It does not react with water, but it reacts slowly with [[sulfur]] in the air and forms a thin, black layer. Pure silver is very soft, so it is often mixed with [[copper]] to make it harder.

== Sources ==
Silver is sometimes found in the ground as pure metal, but most of it is found in ores, together with [[lead]], [[zinc]] or copper. Much of it comes from [[Mexico]], [[Peru]] and [[China]]. In the 16th century ships carried large amounts of silver from the mines of the [[Andes]] to Europe and Asia.

== Uses ==
[[File:Silver coins.jpg|thumb|Old silver [[coin]]s]]
People have used silver for thousands of years. In the past it was used to make coins in most parts of the world, and in some languages the word for silver also means &quot;money&quot;. Today it is used to make jewellery, spoons and mirrors. It is also used in computers, and in the panels that make electricity from the light of the [[Sun]].

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>sjimjen21rumfwn6wxzb1mgj58thv94</sha1>
    </revision>
  </page>
  <page>
    <title>Aluminium</title>
    <ns>0</ns>
    <id>42</id>
    <revision>
      <id>1042</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1042</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1403" sha1="k3s7uc0fs7c3es5zqyc3k7am9bckkmw" xml:space="preserve">{{Infobox element
| name = Aluminium
| symbol = Al
| number = 13
}}
'''Aluminium''' (also spelt '''aluminum''') is a [[chemical element]]. Its symbol is Al, and its atomic number is 13. It is a soft, light, white [[metal]]. It is the most common metal in the rocks at the surface of the [[Earth]].&lt;ref&gt;{{cite book |title=Sample book of elements |page=13}}&lt;/ref&gt;

== Properties ==
Aluminium melts at {{convert|660|C|F}}. It is about a third as heavy as [[iron]], and it carries heat and electricity well. It reacts with the air and forms a thin, hard layer, which protects the metal under it. Pure aluminium is not very strong, so it is often mixed with small amounts of other metals.

== Sources ==
Aluminium is almost never found in the ground as pure metal. Most of it comes from an ore called [[bauxite]]. The largest mines are in [[Australia]] and [[Guinea]]. A lot of electricity is needed to get the metal out of the ore, so the factories are often built near large dams. It is much cheaper to melt old aluminium and use it again.

== Uses ==
The metal was first made in 1825, and for many years it was very rare and valuable. Today it is used more than any other metal except iron. Because it is light, it is used to make aircraft, cars and trains. It is also used to make cans, pots, windows and the long wires that carry electricity to cities.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>k3s7uc0fs7c3es5zqyc3k7am9bckkmw</sha1>
    </revision>
  </page>
  <page>
    <title>Tin</title>
    <ns>0</ns>
    <id>43</id>
    <revision>
      <id>1043</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1043</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1355" sha1="fbim781pzq5thhz8c6o5jqqe8ihy4pl" xml:space="preserve">{{Infobox element
| name = Tin
| symbol = Sn
| number = 50
}}
'''Tin''' is a [[chemical element]]. Its symbol is Sn, from the Latin word {{lang|la|stannum}}, and its atomic number is 50. It is a soft, white [[metal]], and it is easy to bend and easy to melt.&lt;ref&gt;{{cite book |title=Sample book of elements |page=50}}&lt;/ref&gt;

== Properties ==
Tin melts at {{convert|232|C|F}}, which is lower than most other metals. It can be made into very thin sheets. It does not react with water, and it keeps its shine for a long time. When a piece of tin is bent, it makes a small sound. If pure tin is kept in a very cold place, it can slowly turn into a grey dust.

== Sources ==
Tin is much less common than [[copper]] or [[zinc]]. It is found in a dark, heavy ore, often in the sand at the bottom of rivers. The ore is heated with carbon to get the metal out. Much of it comes from [[China]] and [[Indonesia]]. In the past there were many tin mines in the west of [[England]].

== Uses ==
People have used tin for about five thousand years. It was mixed with copper to make bronze, which was used to make tools, and ships carried it a long way for trade. Today much tin is used to join wires in computers and other machines. Steel cans for food are covered with a thin layer of tin, which protects them from rust.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>fbim781pzq5thhz8c6o5jqqe8ihy4pl</sha1>
    </revision>
  </page>
  <page>
    <title>Lead</title>
    <ns>0</ns>
    <id>44</id>
    <revision>
      <id>1044</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1044</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1360" sha1="8z8345wr4800ulgqvr2c8z7mrj07196" xml:space="preserve">{{Infobox element
| name = Lead
| symbol = Pb
| number = 82
}}
'''Lead''' is a [[chemical element]]. Its symbol is Pb, from the Latin word {{lang|la|plumbum}}, and its atomic number is 82. It is a soft, heavy, grey [[metal]]. It is poisonous to people and animals.&lt;ref&gt;{{cite book |title=Sample book of elements |page=82}}&lt;/ref&gt;

== Properties ==
Lead melts at {{convert|327|C|F}}. It is about 11 times as heavy as water. It is easy to bend, and it is so soft that it can be cut with a knife. It does not carry electricity as well as most other metals. It is shiny when it is cut, but it soon reacts with the air and forms a dark layer, which protects the metal under it.

== Sources ==
Lead is found in ores, often together with [[zinc]] and [[silver]]. It is easy to get the metal out of the ore. The largest mines are in [[China]] and [[Australia]]. Today more than half of the lead that is used comes from old metal.

== Uses ==
People have used lead for thousands of years. The Romans used it to make water pipes, and it can be seen on the roofs of many old buildings. Today most lead is used to make [[battery|batteries]] for cars. In the past it was also used in paint and in fuel, but most countries no longer allow this. Even a small amount of lead in the body is dangerous, most of all for children.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>8z8345wr4800ulgqvr2c8z7mrj07196</sha1>
    </revision>
  </page>
  <page>
    <title>Zinc</title>
    <ns>0</ns>
    <id>45</id>
    <revision>
      <id>1045</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1045</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1389" sha1="krmidgc500u1l0mt924r6cn92omdvby" xml:space="preserve">{{Infobox element
| name = Zinc
| symbol = Zn
| number = 30
}}
'''Zinc''' is a [[chemical element]]. Its symbol is Zn, and its atomic number is 30. It is a pale grey [[metal]] with a little blue in its colour. It is one of the most used metals in the world, after [[iron]], [[aluminium]] and [[copper]].&lt;ref&gt;{{cite book |title=Sample book of elements |page=30}}&lt;/ref&gt;

== Properties ==
Zinc melts at {{convert|420|C|F}}. It breaks easily when it is cold, but when it is warm it can be made into thin sheets. It carries electricity quite well. It reacts with the air and forms a thin, grey layer, which protects the metal under it.

== Sources ==
Zinc is almost never found in the ground as pure metal. It is found in ores, often together with [[lead]] and [[silver]]. The largest mines are in [[China]], [[Peru]] and [[Australia]]. Today electricity is used to get most of the metal out of the ore. Pure zinc was made in [[India]] hundreds of years before it was made in Europe.

== Uses ==
About half of all zinc is used to protect steel from rust. The steel is covered with a thin layer of zinc, and it is then used to make cars, roofs and bridges. Zinc is mixed with copper to make brass, and it is also used to make batteries and paint. The body needs a small amount of zinc to grow. It is found in foods such as meat, beans and nuts.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>krmidgc500u1l0mt924r6cn92omdvby</sha1>
    </revision>
  </page>
  <page>
    <title>Nickel</title>
    <ns>0</ns>
    <id>46</id>
    <revision>
      <id>1046</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1046</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1373" sha1="877q6ie3sfj5xg65g3woae3ziba1vui" xml:space="preserve">{{Infobox element
| name = Nickel
| symbol = Ni
| number = 28
}}
'''Nickel''' is a [[chemical element]]. Its symbol is Ni, and its atomic number is 28. It is a hard, white, shiny [[metal]], and it is used mostly in alloys.&lt;ref&gt;{{cite book |title=Sample book of elements |page=28}}&lt;/ref&gt;

== Properties ==
Nickel melts at {{convert|1455|C|F}}. It is a little heavier than [[iron]], and like iron it is pulled by a magnet. It reacts very slowly with air and water, so it keeps its shine for a long time. It can be made into thin sheets or long wires. Some of its alloys stay strong even when they are very hot.

== Sources ==
Most of the nickel in the [[Earth]] is in the core of the planet. It is also found in rocks that have fallen from space. Near the surface it is found in ores, often together with iron or [[copper]]. Much of it comes from [[Indonesia]], and there are also large mines in [[Russia]] and [[Canada]].

== Uses ==
The metal was first made in 1751. Today most nickel is used to make a kind of steel that does not rust. This steel is used to make knives, spoons, pots and tools. Nickel is also used to make batteries for cars and parts for the engines of aircraft. It is mixed with copper to make coins. Other metals are often covered with a thin layer of nickel, which protects them and makes them shiny.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>877q6ie3sfj5xg65g3woae3ziba1vui</sha1>
    </revision>
  </page>
  <page>
    <title>Titanium</title>
    <ns>0</ns>
    <id>47</id>
    <revision>
      <id>1047</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1047</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1380" sha1="o9862wg7bcbsul3i4cyfve3usaqekhv" xml:space="preserve">{{Infobox element
| name = Titanium
| symbol = Ti
| number = 22
}}
'''Titanium''' is a [[chemical element]]. Its symbol is Ti, and its atomic number is 22. It is a strong, light, grey [[metal]]. It is named after the Titans, who were giants in old Greek stories.&lt;ref&gt;{{cite book |title=Sample book of elements |page=22}}&lt;/ref&gt;

== Properties ==
Titanium melts at {{convert|1668|C|F}}, which is higher than [[iron]]. It is as strong as some kinds of steel, but it is much lighter. It does not carry heat and electricity as well as most other metals. It reacts with the air and forms a thin, hard layer, which protects the metal under it. It does not rust, even in the water of the sea.

== Sources ==
Titanium is one of the most common metals in the rocks of the [[Earth]], and it is also found on the [[Moon]]. Its ores are often found in dark sand near the sea. There are large mines in [[China]], [[Australia]] and the south of Africa. It is hard to get the metal out of the ore, so titanium costs much more than steel.

== Uses ==
The element was found in 1791, but the pure metal was not made until 1910. Because it is light and strong, it is used to make aircraft, spacecraft and bicycles. It is not poisonous, so it is used to mend bones in the body. Most of the ore is not made into metal, but is used to make white paint.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>o9862wg7bcbsul3i4cyfve3usaqekhv</sha1>
    </revision>
  </page>
  <page>
    <title>Platinum</title>
    <ns>0</ns>
    <id>48</id>
    <revision>
      <id>1048</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1048</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1409" sha1="1hibdfnjeh6gcl3ze0p6tpf89dsx1vo" xml:space="preserve">{{Infobox element
| name = Platinum
| symbol = Pt
| number = 78
}}
'''Platinum''' is a [[chemical element]]. Its symbol is Pt, and its atomic number is 78. It is a heavy, white, shiny [[metal]]. It is very rare, and it is one of the most valuable metals in the world.&lt;ref&gt;{{cite book |title=Sample book of elements |page=78}}&lt;/ref&gt; Its name comes from the Spanish word {{lang|es|platina}}, which means &quot;little silver&quot;.

== Properties ==
Platinum melts at {{convert|1768|C|F}}. It is about 21 times as heavy as water, so it is even heavier than [[gold]]. It does not react with air or water, and it does not lose its shine. It is harder than gold or [[silver]], but it can be made into very thin wires.

== Sources ==
Platinum is sometimes found as pure metal in the sand at the bottom of rivers. Most of it is found in ores, together with [[nickel]] and [[copper]]. The largest mines are in the south of [[Africa]] and in [[Russia]]. A very large amount of rock must be dug to get a small amount of the metal.

== Uses ==
People in [[South America]] used platinum about two thousand years ago, but it was not studied in Europe until the 18th century. Today much of it is used in cars, where it helps to clean the gas that comes from the engine. It is also used to make jewellery, glass and some medicines. Old platinum is almost always melted and used again.

== References ==
{{Reflist}}

[[Category:Metals]]</text>
      <sha1>1hibdfnjeh6gcl3ze0p6tpf89dsx1vo</sha1>
    </revision>
  </page>
  <page>
    <title>Bird</title>
    <ns>0</ns>
    <id>49</id>
    <revision>
      <id>1049</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1049</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1394" sha1="jqa2nflip0qqeird0wdigq7dezq9wlt" xml:space="preserve">{{Short description|Animal with feathers and wings}}
[[File:Birds in flight.jpg|thumb|A flock of [[goose|geese]]]]
A '''bird''' is an animal that has [[feather]]s, two wings and a beak. All birds lay eggs, and most of them can fly. There are more than ten thousand kinds of birds, and they are found in all parts of the world.&lt;ref&gt;{{cite book |title=Sample field guide |page=1}}&lt;/ref&gt;

== Description ==
Birds have light bones, and this helps them to fly. Their feathers keep them warm and dry. In many kinds the male has brighter colours than the female. The largest bird in the world is the [[common ostrich|ostrich]], and the smallest is a kind of hummingbird. Birds have no teeth, and the shape of the beak shows what a bird eats. Birds that eat seeds have a short, thick beak. Birds that catch fish often have a long, thin beak.

== Behaviour ==
Most birds are active in the day and sleep at night. Some live alone or in pairs, and others live in large flocks. Many birds that breed in the north fly south for the winter, because there is little food in the cold. They come back in spring.

== Breeding ==
Most birds build a nest in a [[tree]], in a hole or on the ground. The female lays the eggs, and one or both parents sit on them to keep them warm. When the eggs hatch, the parents feed the young until they can find their own food.

== References ==
{{Reflist}}

[[Category:Birds| ]]</text>
      <sha1>jqa2nflip0qqeird0wdigq7dezq9wlt</sha1>
    </revision>
  </page>
  <page>
    <title>European robin</title>
    <ns>0</ns>
    <id>50</id>
    <revision>
      <id>1050</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1050</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1382" sha1="ayqy4656ufqgtv3szul6h340uwma5li" xml:space="preserve">{{Speciesbox
| name = European robin
| taxon = Erithacus rubecula
| status = LC
}}
The '''European robin''' (''Erithacus rubecula'') is a small [[bird]]. It is found in most of [[Europe]], and in parts of western Asia and northern Africa. It lives in forests, parks and gardens.&lt;ref&gt;{{cite book |title=Sample field guide |page=10}}&lt;/ref&gt;

== Description ==
The robin is about {{convert|14|cm|in}} long. It has a brown back, a white belly and an orange face and breast. Its beak is short and thin, and its eyes are large and black. The male and the female look the same. Young birds are brown with pale spots.

== Behaviour ==
The robin feeds mostly on insects and worms, which it finds on the ground. In winter it also eats seeds and fruit. It often comes close to people who are digging in a garden. It lives alone for much of the year, and it drives other robins away. It sings in almost every month, and in towns it sometimes sings at night. Robins that breed in the far north fly south for the winter, but the others stay in the same place all year.

== Breeding ==
The female builds the nest in spring, often in a hole in a wall or a bank. The nest is made of leaves and moss. She lays five or six eggs, which hatch after about two weeks. Both parents feed the young. A pair often breeds two or three times in a year.

== References ==
{{Reflist}}

[[Category:Birds of Europe]]</text>
      <sha1>ayqy4656ufqgtv3szul6h340uwma5li</sha1>
    </revision>
  </page>
  <page>
    <title>Common blackbird</title>
    <ns>0</ns>
    <id>51</id>
    <revision>
      <id>1051</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1051</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1376" sha1="io08jzg89bzw3zu1gg2nehj93u9xyoq" xml:space="preserve">{{Speciesbox
| name = Common blackbird
| taxon = Turdus merula
| status = LC
}}
The '''common blackbird''' (''Turdus merula'') is a [[bird]] in the thrush family. It is found in most of [[Europe]], and in parts of Asia and northern Africa. People have also brought it to [[Australia]] and New Zealand. It lives in forests, parks and gardens.&lt;ref&gt;{{cite book |title=Sample field guide |page=11}}&lt;/ref&gt;

== Description ==
The blackbird is about {{convert|25|cm|in}} long, and it has a long tail. The male is black, with a yellow beak and a yellow ring around each eye. The female and the young birds are dark brown.

== Behaviour ==
The blackbird feeds mostly on worms and insects, which it finds on the ground. It often turns over dead leaves to look for them. In autumn and winter it eats a lot of fruit. The male is famous for his song, and he sings from a roof or the top of a tree in the early morning and in the evening. Blackbirds that breed in the north fly south for the winter.

== Breeding ==
The female builds the nest in a bush or a small tree. The nest has the shape of a cup, and it is made of grass and mud. She lays three to five blue or green eggs, which hatch after about two weeks. Both parents feed the young. The young leave the nest before they can fly well, and many of them are caught by cats.

== References ==
{{Reflist}}

[[Category:Birds of Europe]]</text>
      <sha1>io08jzg89bzw3zu1gg2nehj93u9xyoq</sha1>
    </revision>
  </page>
  <page>
    <title>House sparrow</title>
    <ns>0</ns>
    <id>52</id>
    <revision>
      <id>1052</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1052</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1394" sha1="c6rv4p5qulwtkko8h99q4tc95zoq4xk" xml:space="preserve">{{Speciesbox
| name = House sparrow
| taxon = Passer domesticus
| status = LC
}}
The '''house sparrow''' (''Passer domesticus'') is a small [[bird]]. It is native to [[Europe]], [[Asia]] and northern Africa, and people have brought it to most other parts of the world. It is one of the most common birds in the world. It lives near people, in towns and on farms.&lt;ref&gt;{{cite book |title=Sample field guide |page=12}}&lt;/ref&gt;

== Description ==
The sparrow is about {{convert|16|cm|in}} long, and it has a short, thick beak. The male has a brown back, a grey belly and a black throat. The female and the young birds are pale brown and grey.

== Behaviour ==
The sparrow feeds mostly on seeds and grain, which it finds on the ground. In cities it also eats bread and other food that people have left. It lives in flocks, and many birds often sleep together in a bush or a tree. Most sparrows stay in the same place all year. In some large cities they have become much less common in the last fifty years.

== Breeding ==
The nest is often in a hole in a wall or under the roof of a house. It is made of dry grass and feathers. The female lays four or five eggs, which hatch after about two weeks. Both parents feed the young on insects. The young can fly when they are about two weeks old. A pair often breeds two or three times in a year.

== References ==
{{Reflist}}

[[Category:Birds of Europe]]</text>
      <sha1>c6rv4p5qulwtkko8h99q4tc95zoq4xk</sha1>
    </revision>
  </page>
  <page>
    <title>Barn swallow</title>
    <ns>0</ns>
    <id>53</id>
    <revision>
      <id>1053</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1053</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1446" sha1="nuum5dicxh0psikjvdhii7dqyw2ddjf" xml:space="preserve">{{Speciesbox
| name = Barn swallow
| taxon = Hirundo rustica
| status = LC
}}
The '''barn swallow''' (''Hirundo rustica'') is a small [[bird]]. It breeds in [[Europe]], [[Asia]] and [[North America]], and it flies south for the winter. It lives in open country, often on farms and near water.&lt;ref&gt;{{cite book |title=Sample field guide |page=13}}&lt;/ref&gt;

== Description ==
The swallow is about {{convert|17|to|19|cm|in}} long. It has a dark blue back, a pale belly and a red throat. Its wings are long and narrow, and its tail has two long points. The male and the female look almost the same, but the male has a longer tail.

== Behaviour ==
The swallow feeds on insects, which it catches in the air. It flies fast and low over fields, rivers and lakes, and it can drink while it flies. In autumn the birds form large flocks before they leave. Some of them fly from the north of Europe to the south of [[Africa]], and they must cross the sea and the desert on the way. They come back in spring, often to the same nest.

== Breeding ==
[[File:Swallow nest.jpg|thumb|upright|Young birds in the [[nest]]]]
The nest has the shape of a cup, and it is made of mud and grass. It is often under a bridge or under the roof of a farm building. The female lays four or five eggs, which hatch after about two weeks. Both parents feed the young. The young can fly when they are about three weeks old.

== References ==
{{Reflist}}

[[Category:Birds of Europe]]</text>
      <sha1>nuum5dicxh0psikjvdhii7dqyw2ddjf</sha1>
    </revision>
  </page>
  <page>
    <title>Barn owl</title>
    <ns>0</ns>
    <id>54</id>
    <revision>
      <id>1054</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1054</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1316" sha1="mrytbh6cjv59kal8npgs6u1ewkls30q" xml:space="preserve">{{Speciesbox
| name = Barn owl
| taxon = Tyto alba
| status = LC
}}
The '''barn owl''' (''Tyto alba'') is a [[bird]] of prey. Barn owls are found in most parts of the world, but not in very cold places. They live in open country, often on farms.&lt;ref&gt;{{cite book |title=Sample field guide |page=14}}&lt;/ref&gt;

== Description ==
The barn owl is about {{convert|35|cm|in}} long, and it has long wings and long legs. It has a pale brown and grey back and a white belly. Its face is white, and it has the shape of a heart. Its eyes are black. The female is a little larger than the male.

== Behaviour ==
The barn owl hunts at night and sleeps in the day. It feeds mostly on mice and other small animals, which it catches with its feet. It flies slowly and low over fields, and its soft feathers make almost no sound. It can hear so well that it can find a mouse in the dark. It lives alone or in pairs, and most birds stay in the same place all year. Many of them die in a long, cold winter.

== Breeding ==
The barn owl does not build a nest. The female lays four to six white eggs in a hole in a tree or in an old building. The male brings her food while she sits on the eggs, which hatch after about a month. The young can fly when they are about two months old.

== References ==
{{Reflist}}

[[Category:Birds of prey]]</text>
      <sha1>mrytbh6cjv59kal8npgs6u1ewkls30q</sha1>
    </revision>
  </page>
  <page>
    <title>Golden eagle</title>
    <ns>0</ns>
    <id>55</id>
    <revision>
      <id>1055</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1055</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1430" sha1="eja576cqtxi7b6y1vpqqcuie07f6ls4" xml:space="preserve">{{Speciesbox
| name = Golden eagle
| taxon = Aquila chrysaetos
| status = LC
}}
The '''golden eagle''' (''Aquila chrysaetos'') is a large [[bird]] of prey. It is found in [[Europe]], [[Asia]], [[North America]] and parts of northern Africa. It lives in [[mountain]]s and open country, far from towns.&lt;ref&gt;{{cite book |title=Sample field guide |page=15}}&lt;/ref&gt;

== Description ==
The eagle is about {{convert|85|cm|in}} long, and its wings are about {{convert|2|m|ft}} across. It is dark brown, with golden feathers on the back of its head and neck. It has a strong beak and large yellow feet. The female is larger than the male. Young birds have white marks on the wings and tail.

== Behaviour ==
The golden eagle hunts in the day. It feeds mostly on rabbits and other small animals, which it catches with its feet. In winter it also eats dead animals. It can see very well, and it can fly high over the slopes for hours. It lives in pairs, and a pair often stays together for life. In the past many eagles were killed by farmers, but the bird is now protected in most countries.

== Breeding ==
The nest is on a cliff or in a tall tree. It is made of sticks, and it may be used for many years. The female lays two eggs, which hatch after about six weeks. Both parents feed the young, but often only one of them lives. The young can fly when they are about ten weeks old.

== References ==
{{Reflist}}

[[Category:Birds of prey]]</text>
      <sha1>eja576cqtxi7b6y1vpqqcuie07f6ls4</sha1>
    </revision>
  </page>
  <page>
    <title>Mute swan</title>
    <ns>0</ns>
    <id>56</id>
    <revision>
      <id>1056</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1056</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1393" sha1="fskpeny2krg4m9ulnflp103nl8ygx2b" xml:space="preserve">{{Speciesbox
| name = Mute swan
| taxon = Cygnus olor
| status = LC
}}
The '''mute swan''' (''Cygnus olor'') is a large water [[bird]]. It is native to [[Europe]] and [[Asia]], and people have also brought it to [[North America]]. It lives on lakes and slow [[river]]s, and it is often seen in parks. It is one of the heaviest birds that can fly.&lt;ref&gt;{{cite book |title=Sample field guide |page=16}}&lt;/ref&gt;

== Description ==
The swan is about {{convert|150|cm|in}} long, and it has a very long neck. Its feathers are white, and its beak is orange and black. The male and the female look almost the same, but the male is larger. Young birds are grey or pale brown.

== Behaviour ==
The swan feeds mostly on water plants. It uses its long neck to reach them at the bottom of the water. It also eats grass in the fields along the banks. It is so heavy that it must run across the water before it can fly. It lives in pairs, and a pair often stays together for life. In winter it may form large flocks.

== Breeding ==
The nest is very large, and it is made of sticks and water plants. It is on the ground, close to the water. The female lays five to seven eggs, which hatch after about five weeks. The male drives other animals away from the nest. The young can swim soon after they hatch, and they stay with their parents until the winter.

== References ==
{{Reflist}}

[[Category:Water birds]]</text>
      <sha1>fskpeny2krg4m9ulnflp103nl8ygx2b</sha1>
    </revision>
  </page>
  <page>
    <title>Mallard</title>
    <ns>0</ns>
    <id>57</id>
    <revision>
      <id>1057</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1057</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1440" sha1="8mcrckth5fbps0gcrbq6czpbi2wjqid" xml:space="preserve">{{Speciesbox
| name = Mallard
| taxon = Anas platyrhynchos
| status = LC
}}
The '''mallard''' (''Anas platyrhynchos'') is a water [[bird]], and it is one of the most common ducks in the world. It is found in [[Europe]], [[Asia]] and [[North America]]. It lives on lakes and slow [[river]]s, and it is often seen in parks.&lt;ref&gt;{{cite book |title=Sample field guide |page=17}}&lt;/ref&gt; Most of the ducks that are kept on farms come from the mallard.

== Description ==
[[File:Mallard pair.jpg|thumb|A male (left) and a female (right)]]
The mallard is about {{convert|58|cm|in}} long. The male has a green head, a yellow beak, a brown breast and a white ring around his neck. The female and the young birds are brown. Both the male and the female have a blue mark on each wing.

== Behaviour ==
The mallard feeds on seeds, water plants and insects. It finds most of its food at the surface of the water, and it also eats grain in the fields. It lives in flocks for much of the year. Mallards that breed in the far north fly south for the winter, when the lakes are covered by ice.

== Breeding ==
The female builds the nest in spring, on the ground and close to the water. It is made of grass, leaves and feathers. She lays about ten eggs, which hatch after about four weeks. The young can swim and find their own food soon after they hatch. They can fly when they are about two months old.

== References ==
{{Reflist}}

[[Category:Water birds]]</text>
      <sha1>8mcrckth5fbps0gcrbq6czpbi2wjqid</sha1>
    </revision>
  </page>
  <page>
    <title>Grey heron</title>
    <ns>0</ns>
    <id>58</id>
    <revision>
      <id>1058</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1058</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1390" sha1="nxnz9gf2eswypiad1c9whtlh9efk7ae" xml:space="preserve">{{Speciesbox
| name = Grey heron
| taxon = Ardea cinerea
| status = LC
}}
The '''grey heron''' (''Ardea cinerea'') is a large water [[bird]]. It is found in [[Europe]], [[Asia]] and parts of [[Africa]]. It lives near lakes and [[river]]s, and along the coast.&lt;ref&gt;{{cite book |title=Sample field guide |page=18}}&lt;/ref&gt;

== Description ==
The heron is about {{convert|1|m|ft}} tall. It has long legs, a long neck and a long, yellow beak. It has a grey back and a white head, with a black line above each eye. The male and the female look the same. It flies slowly, with its neck bent and its legs behind it.

== Behaviour ==
The heron feeds mostly on fish, but it also eats frogs, mice and young birds. It often hunts alone. It stands still in the water for a long time, and when a fish comes close it catches it with its beak. In some cities it takes fish from parks and gardens. Herons that breed in the north fly south for the winter, because they cannot find food when the water is covered by ice.

== Breeding ==
Many pairs build their nests together, in tall trees near the water. The nest is made of sticks, and it may be used for many years. The female lays three to five pale blue eggs, which hatch after about four weeks. Both parents sit on the eggs and feed the young. The young can fly when they are about seven weeks old.

== References ==
{{Reflist}}

[[Category:Water birds]]</text>
      <sha1>nxnz9gf2eswypiad1c9whtlh9efk7ae</sha1>
    </revision>
  </page>
  <page>
    <title>Emperor penguin</title>
    <ns>0</ns>
    <id>59</id>
    <revision>
      <id>1059</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1059</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1367" sha1="aeymoul35octzelsrtgtz55ogsl9gnz" xml:space="preserve">{{Speciesbox
| name = Emperor penguin
| taxon = Aptenodytes forsteri
}}
The '''emperor penguin''' (''Aptenodytes forsteri'') is a large sea [[bird]] that cannot fly. It is found only in [[Antarctica]], where it lives on the ice and in the sea. It is the largest penguin in the world.&lt;ref&gt;{{cite book |title=Sample field guide |page=19}}&lt;/ref&gt;

== Description ==
The penguin is about {{convert|1|m|ft}} tall. It has a black head, a black back and a white belly, with a yellow mark on each side of its neck. The male and the female look the same. Young birds are pale grey. Its feathers and a thick layer of fat keep it warm. Its wings are short and strong, and it uses them to swim.

== Behaviour ==
The penguin feeds mostly on fish and other small animals, which it catches in the sea. It can dive deeper than any other bird, and it can stay under the water for about twenty minutes. On the ice it walks slowly or slides on its belly. It lives in large groups, and in a storm the birds stand close together to keep warm.

== Breeding ==
The penguin breeds in winter, and it does not build a nest. The female lays one egg and then goes to the sea to feed. The male keeps the egg on his feet, and he eats nothing until she comes back. The egg hatches after about two months. Both parents then feed the young bird.

== References ==
{{Reflist}}

[[Category:Water birds]]</text>
      <sha1>aeymoul35octzelsrtgtz55ogsl9gnz</sha1>
    </revision>
  </page>
  <page>
    <title>Common ostrich</title>
    <ns>0</ns>
    <id>60</id>
    <revision>
      <id>1060</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1060</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1388" sha1="l55nr5wuzt88n53wbd8c3dtzixltkej" xml:space="preserve">{{Speciesbox
| name = Common ostrich
| taxon = Struthio camelus
| status = LC
}}
The '''common ostrich''' (''Struthio camelus'') is a very large [[bird]] that cannot fly. It is native to [[Africa]], where it lives on dry, open plains. It is the largest and heaviest bird in the world.&lt;ref&gt;{{cite book |title=Sample field guide |page=20}}&lt;/ref&gt;

== Description ==
The ostrich can be more than {{convert|2.5|m|ft}} tall. It has a small head, large eyes, a long neck and long, strong legs. Each foot has only two toes. The male is black, with white feathers on the wings and tail. The female and the young birds are brown or grey.

== Behaviour ==
The ostrich feeds mostly on grass, leaves and seeds, but it also eats insects. It can live for several days without water. It lives in small groups, and it is active in the early morning and in the evening. It can see very well, and it can run faster than any other bird. In many parts of the world it is kept on farms for its meat and its feathers.

== Breeding ==
The nest is a wide hole in the ground, and several females lay their eggs in it. The eggs are the largest of any bird. One female sits on them in the day, and the male sits on them at night. They hatch after about six weeks. The young can walk soon after they hatch, and they stay with their parents for about a year.

== References ==
{{Reflist}}

[[Category:Birds of Africa]]</text>
      <sha1>l55nr5wuzt88n53wbd8c3dtzixltkej</sha1>
    </revision>
  </page>
  <page>
    <title>Tree</title>
    <ns>0</ns>
    <id>61</id>
    <revision>
      <id>1061</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1061</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1459" sha1="cq4woe8lw3r3kdrb933lv9dnaro77gx" xml:space="preserve">{{Short description|Tall plant with a trunk of wood}}
[[File:Tree in a field.jpg|thumb|An [[English oak|oak]] in a field]]
A '''tree''' is a tall plant with a trunk and branches that are made of [[wood]]. Trees are found in most parts of the world, but they cannot grow where it is very cold or very dry. A large piece of land that is covered by trees is called a [[forest]].&lt;ref&gt;{{cite book |title=Sample book of trees |page=1}}&lt;/ref&gt;

== Parts of a tree ==
The roots hold the tree in the ground and take water from the soil. The trunk carries the water up to the branches, and it is covered by bark, which protects the wood under it. The leaves use the light of the [[Sun]] to make food for the tree. In many trees the trunk grows a new ring of wood every year, so the rings show how old the tree is. Some trees can live for thousands of years.

== Kinds of trees ==
Many trees have wide, flat leaves, and their seeds grow in a fruit or a nut. In cold places most of these trees lose their leaves in autumn and grow new leaves in spring. Other trees have thin leaves called needles, and their seeds grow in cones. Most of these trees keep their leaves all year, and they are called [[evergreen]].

== Uses ==
Trees are home to many kinds of [[bird]]s and insects. People use their wood to make houses, furniture and paper. Many trees are grown for their fruit, and others are planted in parks and gardens.

== References ==
{{Reflist}}

[[Category:Trees| ]]</text>
      <sha1>cq4woe8lw3r3kdrb933lv9dnaro77gx</sha1>
    </revision>
  </page>
  <page>
    <title>English oak</title>
    <ns>0</ns>
    <id>62</id>
    <revision>
      <id>1062</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1062</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1401" sha1="qaonhmnqb2tyvls6xgo65ypr2g390lz" xml:space="preserve">{{Speciesbox
| name = English oak
| taxon = Quercus robur
}}
The '''English oak''' (''Quercus robur'') is a large [[tree]] that loses its leaves in autumn. It is native to most of [[Europe]] and to parts of western Asia. It grows slowly, and it can live for more than 500 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=10}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|40|m|ft}} tall. It has a short, thick trunk and wide, strong branches. The bark is grey and rough. The leaves are dark green, and they are about {{convert|10|cm|in}} long. The flowers are small, and they open in spring. The fruit is a nut called an [[acorn]], which sits in a small cup and falls in autumn.

== Habitat ==
The oak grows best in deep, rich soil, on plains and in river valleys. It needs a lot of light. It is home to more kinds of insects than almost any other tree in Europe, and many birds build their nests in holes in old oaks. The acorns are eaten by mice, squirrels and birds. Some birds hide them in the ground, and this helps to spread the tree.

== Uses ==
The wood is hard, heavy and strong, and it lasts for a long time. In the past it was used to make ships and the roofs of large buildings. Today it is used to make furniture, floors and barrels. The tree is often planted in parks, and it is a symbol of [[England]].

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>qaonhmnqb2tyvls6xgo65ypr2g390lz</sha1>
    </revision>
  </page>
  <page>
    <title>European beech</title>
    <ns>0</ns>
    <id>63</id>
    <revision>
      <id>1063</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1063</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1369" sha1="21afycqtihsiy3mcyth9ajkxjfhjg15" xml:space="preserve">{{Speciesbox
| name = European beech
| taxon = Fagus sylvatica
}}
The '''European beech''' (''Fagus sylvatica'') is a large [[tree]] that loses its leaves in autumn. It is native to central and western [[Europe]], and it is one of the most common trees there. It can live for about 300 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=11}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|40|m|ft}} tall. It has a tall, straight trunk, and the bark is grey and smooth. The leaves are pale green in spring and dark green in summer, and they turn brown before they fall. The flowers are small, and they open at the same time as the leaves. The fruit is a small nut with three sides.

== Habitat ==
The beech grows best where there is a lot of rain, but it does not like very wet soil. It forms large forests on hills and on the lower slopes of the [[Alps]] and other mountains. Its leaves keep out most of the light, so few plants can grow under it. The nuts are eaten by mice, squirrels and birds. Some of the oldest beech forests are now protected.

== Uses ==
The wood is hard, heavy and pale. It is easy to bend when it is hot and wet, so it is often used to make chairs. It is also used to make floors, tools and toys, and it burns well. The tree is often planted in parks and gardens.

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>21afycqtihsiy3mcyth9ajkxjfhjg15</sha1>
    </revision>
  </page>
  <page>
    <title>Silver birch</title>
    <ns>0</ns>
    <id>64</id>
    <revision>
      <id>1064</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1064</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1415" sha1="n1gk3t5iit74shauj3w5mxg8p31ip1e" xml:space="preserve">{{Speciesbox
| name = Silver birch
| taxon = Betula pendula
}}
The '''silver birch''' (''Betula pendula'') is a [[tree]] that loses its leaves in autumn. It is native to most of [[Europe]] and to northern [[Asia]]. It grows quickly, but it does not often live for more than 100 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=12}}&lt;/ref&gt;

== Description ==
[[File:Birch bark.jpg|thumb|left|The white [[bark]]]]
The tree can grow to about {{convert|25|m|ft}} tall. It has a thin trunk, and the ends of its branches hang down. The bark is white, with black marks, and it comes off in thin sheets. The leaves are small and pale green, and they turn yellow before they fall. The flowers open in spring. The seeds are very small and light, and they are spread by the wind.

== Habitat ==
The birch can grow in poor, dry soil, and it can live through a very cold winter. It needs a lot of light. It is often the first tree to grow on open ground after a fire. In the north it often grows together with the [[Scots pine]]. It is home to many kinds of insects, and the seeds are eaten by small birds.

== Uses ==
The wood is pale and quite hard. It is used to make furniture, toys and paper, and it burns well. In the past the bark was used to make roofs, boxes and shoes. The tree is often planted in parks and gardens, and it is a symbol of [[Finland]].

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>n1gk3t5iit74shauj3w5mxg8p31ip1e</sha1>
    </revision>
  </page>
  <page>
    <title>Scots pine</title>
    <ns>0</ns>
    <id>65</id>
    <revision>
      <id>1065</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1065</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1382" sha1="k2o0dfdi7wc94u0qyoujazr3xd51w99" xml:space="preserve">{{Speciesbox
| name = Scots pine
| taxon = Pinus sylvestris
}}
The '''Scots pine''' (''Pinus sylvestris'') is an evergreen [[tree]]. It is native to [[Europe]] and northern [[Asia]], from [[Scotland]] in the west almost to the Pacific Ocean in the east. It can live for more than 300 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=13}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|35|m|ft}} tall. It has a tall, straight trunk, and in old trees most of the branches are near the top. The bark is grey and rough at the bottom of the trunk, but higher up it is thin and orange. The leaves are needles, which grow in pairs and are about {{convert|5|cm|in}} long. The seeds grow in small cones. Each seed has a wing, and they are spread by the wind.

== Habitat ==
The pine can grow in poor, dry soil, and even on sand or rock. It needs a lot of light. In the north it forms large forests on the plains, and in the south it is found mostly in the mountains. The seeds are eaten by squirrels and birds. The [[golden eagle]] sometimes builds its nest in an old pine.

== Uses ==
The wood is light and strong, and it is easy to cut. It is used to make houses, floors, furniture and paper. In the past it was also used to make parts of ships. The tree is planted for its wood in many parts of the world.

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>k2o0dfdi7wc94u0qyoujazr3xd51w99</sha1>
    </revision>
  </page>
  <page>
    <title>Norway spruce</title>
    <ns>0</ns>
    <id>66</id>
    <revision>
      <id>1066</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1066</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1389" sha1="httay4rr0dx1fln1250i2in9xcc0sgy" xml:space="preserve">{{Speciesbox
| name = Norway spruce
| taxon = Picea abies
}}
The '''Norway spruce''' (''Picea abies'') is a large evergreen [[tree]]. It is native to northern, central and eastern [[Europe]]. It grows quickly when it is young, and it can live for more than 300 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=14}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|50|m|ft}} tall. It has a tall, straight trunk, and the whole tree has the shape of a cone. The bark is thin and brown. The leaves are short, dark green needles, which stay on the tree for several years. The seeds grow in long cones that hang down from the branches, and they are spread by the wind.

== Habitat ==
The spruce grows best where it is cold and there is a lot of rain. It forms large forests in [[Sweden]], Finland and [[Russia]], and on the slopes of the [[Alps]]. These forests are dark, so few plants can grow in them. The roots are not deep, and the tree may fall in a strong wind. The seeds are eaten by squirrels, mice and birds.

== Uses ==
The spruce is one of the most important trees in Europe for wood. The wood is pale, soft and light, and it is used to make houses, boxes and paper. The best wood, from trees that grow slowly in the mountains, is used to make [[violin]]s. Young trees are often used as Christmas trees.

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>httay4rr0dx1fln1250i2in9xcc0sgy</sha1>
    </revision>
  </page>
  <page>
    <title>European larch</title>
    <ns>0</ns>
    <id>67</id>
    <revision>
      <id>1067</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1067</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1369" sha1="nhdf4enqsb9jmc7sfbqyrcgkpc7efmb" xml:space="preserve">{{Speciesbox
| name = European larch
| taxon = Larix decidua
}}
The '''European larch''' (''Larix decidua'') is a large [[tree]]. It is native to the [[Alps]] and other mountains of central [[Europe]]. It has needles and cones like a pine, but it loses its leaves in autumn. It can live for more than 500 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=15}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|45|m|ft}} tall. It has a tall, straight trunk, and the bark of old trees is thick and rough. The needles are soft and pale green, and they turn bright yellow before they fall. The young cones are red, and they later turn brown. Old cones may stay on the tree for many years. The seeds are small, and they are spread by the wind.

== Habitat ==
The larch grows high in the mountains, where it is too cold for most other trees. It can grow in poor soil and on steep slopes, but it needs a lot of light. Its roots are deep, so it does not often fall in a storm. Grass and many kinds of flowers grow under it. The seeds are eaten by squirrels and small birds.

== Uses ==
The wood is red or brown, and it is hard and strong. It lasts for a long time, even in water, so it is used to make boats, bridges and the roofs of houses. The tree is planted for its wood in the north of Europe.

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>nhdf4enqsb9jmc7sfbqyrcgkpc7efmb</sha1>
    </revision>
  </page>
  <page>
    <title>Sugar maple</title>
    <ns>0</ns>
    <id>68</id>
    <revision>
      <id>1068</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1068</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1466" sha1="5t7v5tvjszqx6nb8xougunys22o7xdi" xml:space="preserve">{{Speciesbox
| name = Sugar maple
| taxon = Acer saccharum
}}
The '''sugar maple''' (''Acer saccharum'') is a large [[tree]] that loses its leaves in autumn. It is native to the east of [[North America]]. It grows slowly, and it can live for more than 300 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=16}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|35|m|ft}} tall. The bark is grey, and it is smooth on young trees and rough on old trees. The leaves are wide, with five points. They are dark green in summer, and they turn bright yellow, orange or red before they fall. The flowers are small, and they open in spring. The seeds grow in pairs. Each seed has a wing, and they are spread by the wind.

== Habitat ==
The maple grows best in deep, rich soil, in places that have a cold winter. It does not need much light, so young trees can grow under older trees. It often grows together with beech and birch. The leaves are eaten by deer, and the seeds are eaten by squirrels and birds.

== Uses ==
[[File:Maple buckets.jpg|thumb|Taking [[sap]] in early spring]]
In early spring people make small holes in the trunk to get the sweet sap. The sap is heated to make [[maple syrup]], most of which comes from [[Canada]]. The wood is hard, heavy and pale, and it is used to make furniture and floors. Many people visit the forests in autumn to see the colours of the leaves.

== References ==
{{Reflist}}

[[Category:Trees of North America]]</text>
      <sha1>5t7v5tvjszqx6nb8xougunys22o7xdi</sha1>
    </revision>
  </page>
  <page>
    <title>Coast redwood</title>
    <ns>0</ns>
    <id>69</id>
    <revision>
      <id>1069</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1069</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1374" sha1="jezv4ifyp5hnkhg22nyz54rgc7hiets" xml:space="preserve">{{Speciesbox
| name = Coast redwood
| taxon = Sequoia sempervirens
}}
The '''coast redwood''' (''Sequoia sempervirens'') is a very large evergreen [[tree]]. It is native to the west coast of the [[United States]], and most of the trees are in [[California]]. It is the tallest tree in the world, and it can live for about two thousand years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=17}}&lt;/ref&gt;

== Description ==
The tree can grow to more than {{convert|110|m|ft}} tall. It has a very thick, straight trunk. The bark is red or brown, and it is so thick that it protects the tree from fire. The leaves are flat, dark green needles. The seeds grow in small cones. New trees can also grow from the roots of an old tree.

== Habitat ==
The redwood grows on a narrow piece of land near the [[Pacific Ocean]]. It grows best in deep valleys, where there is a lot of rain in winter. In summer there is little rain, and the tree gets much of its water from fog. The forests are home to deer, bears and many kinds of birds.

== Uses ==
The wood is light and red, and it lasts for a long time. It is used to make houses and garden furniture. In the 19th and 20th centuries most of the old forest was cut down. Much of the rest is now protected in parks, and many people visit them every year to see the trees.

== References ==
{{Reflist}}

[[Category:Trees of North America]]</text>
      <sha1>jezv4ifyp5hnkhg22nyz54rgc7hiets</sha1>
    </revision>
  </page>
  <page>
    <title>Olive</title>
    <ns>0</ns>
    <id>70</id>
    <revision>
      <id>1070</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1070</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1358" sha1="03hlpsmd1pzg5i9l2wjcvoehlot25sq" xml:space="preserve">{{Speciesbox
| name = Olive
| taxon = Olea europaea
}}
The '''olive''' (''Olea europaea'') is a small evergreen [[tree]]. It is native to the land around the [[Mediterranean Sea]], and it is grown for its fruit. It grows slowly, and it can live for more than a thousand years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=18}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|10|m|ft}} tall. It has a short, thick trunk, and the bark of old trees is grey and rough. The leaves are long and narrow, and they are green above and pale grey below. The flowers are small and white, and they open in spring. The fruit is green at first and later turns black. Each fruit has one hard seed.

== Habitat ==
The olive grows best where the summer is hot and dry and the winter is not very cold. It can grow in poor soil and on steep slopes, and it can live for a long time without rain. It needs a lot of light. The fruit is eaten by birds, and this helps to spread the seeds.

== Uses ==
People have grown olives for about six thousand years. Most of the fruit is used to make [[olive oil|oil]], and the rest is eaten. Much of the oil comes from [[Spain]], [[Italy]] and Greece. The wood is hard and heavy, and it is used to make bowls and spoons. A branch of the tree is a symbol of peace.

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>03hlpsmd1pzg5i9l2wjcvoehlot25sq</sha1>
    </revision>
  </page>
  <page>
    <title>Apple tree</title>
    <ns>0</ns>
    <id>71</id>
    <revision>
      <id>1071</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1071</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1388" sha1="392u68ce26g6iuc7bum031skuqqaptl" xml:space="preserve">{{Speciesbox
| name = Apple tree
| taxon = Malus domestica
}}
The '''apple tree''' (''Malus domestica'') is a small [[tree]] that loses its leaves in autumn. It comes from a wild tree that is native to the mountains of central [[Asia]]. Today it is grown for its fruit in many parts of the world.&lt;ref&gt;{{cite book |title=Sample book of trees |page=19}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|9|m|ft}} tall, but on farms it is often kept much smaller. It has a short trunk and wide branches, and the bark is grey or brown. The leaves are dark green above and pale below. The flowers are white or pink, and they open in spring. The fruit is round, and it may be red, green or yellow. Each fruit has several small, brown seeds.

== Habitat ==
The apple tree grows best in deep, rich soil, and it needs a lot of light. It also needs a cold winter, so it does not grow well near the equator. Bees and other insects visit the flowers. In autumn the fruit that falls to the ground is eaten by birds such as the [[common blackbird|blackbird]].

== Uses ==
People have grown apples for thousands of years, and there are now thousands of kinds. About half of all the apples in the world are grown in [[China]]. The fruit is eaten fresh or cooked, and it is also used to make juice. The wood is hard, and it burns well.

== References ==
{{Reflist}}

[[Category:Trees of Asia]]</text>
      <sha1>392u68ce26g6iuc7bum031skuqqaptl</sha1>
    </revision>
  </page>
  <page>
    <title>Coconut palm</title>
    <ns>0</ns>
    <id>72</id>
    <revision>
      <id>1072</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1072</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1379" sha1="tgb0d0oid9rdi61ycatjjtajdby1yiw" xml:space="preserve">{{Speciesbox
| name = Coconut palm
| taxon = Cocos nucifera
}}
The '''coconut palm''' (''Cocos nucifera'') is an evergreen [[tree]]. It is native to the islands of south-east [[Asia]] and the Pacific Ocean, and people have brought it to most other warm parts of the world. It can live for about 80 years.&lt;ref&gt;{{cite book |title=Sample book of trees |page=20}}&lt;/ref&gt;

== Description ==
The tree can grow to about {{convert|30|m|ft}} tall. It has a thin, grey trunk and no branches. The leaves grow at the top of the trunk, and they are about {{convert|5|m|ft}} long. The flowers are small and yellow, and they open all year. The fruit is very large, and it has one seed with a hard, brown shell. The inside of the seed is white, and it holds sweet water.

== Habitat ==
The palm grows best where it is hot all year and there is a lot of rain. It is often found along the coast, because it can grow in sand and in soil that has salt in it. The fruit floats, and the sea can carry it a long way from one island to another.

== Uses ==
People use almost every part of the tree. The seed is eaten, and it is also used to make oil. The outer part of the fruit is used to make ropes, the leaves are used to make roofs, and the wood is used to make houses. Most coconuts are grown in [[Indonesia]], [[India]] and the Philippines.

== References ==
{{Reflist}}

[[Category:Trees of Asia]]</text>
      <sha1>tgb0d0oid9rdi61ycatjjtajdby1yiw</sha1>
    </revision>
  </page>
  <page>
    <title>Everest</title>
    <ns>0</ns>
    <id>73</id>
    <redirect title="Mount Everest" />
    <revision>
      <id>1073</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1073</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="27" sha1="qit4xn0nvyanvynysc3ywjfr2zu7s9c" xml:space="preserve">#REDIRECT [[Mount Everest]]</text>
      <sha1>qit4xn0nvyanvynysc3ywjfr2zu7s9c</sha1>
    </revision>
  </page>
  <page>
    <title>Aluminum</title>
    <ns>0</ns>
    <id>74</id>
    <redirect title="Aluminium" />
    <revision>
      <id>1074</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1074</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="49" sha1="6md8xpzzrrqnm6d9g2ttu2v6pftzkqp" xml:space="preserve">#REDIRECT [[Aluminium]]
{{R from other spelling}}</text>
      <sha1>6md8xpzzrrqnm6d9g2ttu2v6pftzkqp</sha1>
    </revision>
  </page>
  <page>
    <title>Talk:Nile</title>
    <ns>1</ns>
    <id>75</id>
    <revision>
      <id>1075</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1075</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="167" sha1="jtqr2hmt04awi6l8sq8gmzcu8yiiuzw" xml:space="preserve">== Longest river? ==
Some books say that the [[Amazon River|Amazon]] is longer. Should the first paragraph say so?
:It says &quot;often called&quot;, which leaves room for both.</text>
      <sha1>jtqr2hmt04awi6l8sq8gmzcu8yiiuzw</sha1>
    </revision>
  </page>
  <page>
    <title>Template:Infobox river</title>
    <ns>10</ns>
    <id>76</id>
    <revision>
      <id>1076</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1076</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="219" sha1="ldtdbsepd0my0rqlilnq4dy54gt8w4u" xml:space="preserve">&lt;includeonly&gt;{| class=&quot;infobox&quot;
! colspan=&quot;2&quot; | {{{name|{{PAGENAME}}}}}
|-
| Length || {{{length|}}}
|-
| Mouth || {{{mouth|}}}
|}&lt;/includeonly&gt;&lt;noinclude&gt;Put this box at the top of an article about a river.&lt;/noinclude&gt;</text>
      <sha1>ldtdbsepd0my0rqlilnq4dy54gt8w4u</sha1>
    </revision>
  </page>
  <page>
    <title>Loire</title>
    <ns>0</ns>
    <id>77</id>
    <revision>
      <id>1077</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1077</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1070" sha1="r3673ksrlkdpp3puwrxk0bwa1ke5j20" xml:space="preserve">The '''Loire''' is a [[river]] in [[France]]. It is about {{convert|1000|km|mi}} long, which makes it the longest river in the country.&lt;ref&gt;{{cite book |title=Sample atlas |page=31}}&lt;/ref&gt; It flows north and then west, and it ends in the [[Atlantic Ocean]].

== Course ==
The source of the river is a small spring in the mountains of the south. At first it flows through deep valleys, where the water is fast and cold. Near the city of [[Orléans]] it turns to the west and becomes wide and slow. In summer there is little water, and long banks of sand can be seen in the middle of the river.

== People ==
The valley is famous for its castles, which were built hundreds of years ago. Many people visit them every year. The soil is rich, and fruit is grown on the farms along the banks. In the past goods were carried on flat boats, but today the river is too shallow for most ships.

== Wildlife ==
The river has few large dams. Fish swim up it from the sea to breed, and birds lay their eggs on its islands.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>r3673ksrlkdpp3puwrxk0bwa1ke5j20</sha1>
    </revision>
  </page>
  <page>
    <title>Rhône River</title>
    <ns>0</ns>
    <id>78</id>
    <revision>
      <id>1078</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1078</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1112" sha1="a4m7t5l4kz27x8lirpynz6ovro08j9n" xml:space="preserve">The '''Rhône''' is one of the large [[river]]s of [[Europe]]. It rises in the [[Alps]] and flows through [[Switzerland]] and [[France]] to the [[Mediterranean Sea]]. Its length is about {{convert|810|km|mi}}.&lt;ref&gt;{{cite book |title=Sample atlas |page=32}}&lt;/ref&gt;

== Course ==
The water comes out of a [[glacier]] high in the mountains. It is grey with mud until it reaches [[Lake Geneva]], where the mud sinks to the bottom. The river leaves the lake at its western end. At the city of [[Lyon]] it is joined by its largest tributary, and from there it flows south. Near the sea it splits into two branches and forms a delta.

== People ==
The valley has been an important route between the north and the south for thousands of years. The river was once dangerous for boats, because it is fast and often floods when the snow melts. Today there are many dams, which make electricity and keep the water deep enough for ships.

== Wildlife ==
The delta is a flat land of salt lakes and grass. It is home to wild horses and to large flocks of water birds.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>a4m7t5l4kz27x8lirpynz6ovro08j9n</sha1>
    </revision>
  </page>
  <page>
    <title>River Seine</title>
    <ns>0</ns>
    <id>79</id>
    <revision>
      <id>1079</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1079</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1089" sha1="ovgw1idq010tt83rzajx7ckhxk5vvlp" xml:space="preserve">The '''Seine''' is a [[river]] in the north of [[France]]. It is best known as the river of [[Paris]]. It is about {{convert|780|km|mi}} long, and its mouth is on the [[English Channel]].&lt;ref&gt;{{cite book |title=Sample atlas |page=33}}&lt;/ref&gt;

== Course ==
The river begins in low hills covered by forest. Most of its water comes from rain, and so it is highest in winter. It crosses a wide plain, where several tributaries join it. Below Paris the land is so flat that the river makes many large bends on its way to the sea.

== People ==
The oldest part of Paris was built on an island in the river. More than thirty bridges now cross the water in the city. Large ships from the sea can go as far as the port of [[Rouen]], and smaller boats carry sand and grain further up. There was a great flood in 1910, and lakes were later made in the upper part of the basin to hold back the water.

== Wildlife ==
For a long time the water was very dirty, and few fish could live in it. It is cleaner today, and many kinds have come back.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>ovgw1idq010tt83rzajx7ckhxk5vvlp</sha1>
    </revision>
  </page>
  <page>
    <title>River Ebro</title>
    <ns>0</ns>
    <id>80</id>
    <revision>
      <id>1080</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1080</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1056" sha1="63b9q3151t1qy10gjw1k5ccpd197yw1" xml:space="preserve">The '''Ebro''' is a [[river]] in the north-east of [[Spain]]. It is about {{convert|930|km|mi}} long.&lt;ref&gt;{{cite book |title=Sample atlas |page=34}}&lt;/ref&gt; Most of the other large rivers of the country flow west, but the Ebro flows to the [[Mediterranean Sea]].

== Course ==
It rises in green [[mountain]]s not far from the northern coast. It then enters a wide and dry basin, where the summers are hot and there is very little rain. Its main tributaries come from the [[Pyrenees]], and they bring the most water in spring. Before it reaches the sea, the river cuts a narrow valley through a range of hills.

== People ==
The largest city on its banks is [[Zaragoza]]. Canals take water from the river to the fields, where fruit and grain are grown. Rice is the most important crop in the delta. The dams on the river hold back much of its mud, and because of this the delta is slowly getting smaller.

== Wildlife ==
Many birds stop at the mouth of the river when they fly south for the winter.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>63b9q3151t1qy10gjw1k5ccpd197yw1</sha1>
    </revision>
  </page>
  <page>
    <title>River Severn</title>
    <ns>0</ns>
    <id>81</id>
    <revision>
      <id>1081</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1081</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1034" sha1="sny1bje4ikh0p3sip0tzpz8pxowzctj" xml:space="preserve">The '''Severn''' is the longest [[river]] in [[Great Britain]]. At about {{convert|354|km|mi}}, it is a little longer than the [[River Thames]].&lt;ref&gt;{{cite book |title=Sample atlas |page=35}}&lt;/ref&gt; It flows from [[Wales]] into [[England]].

== Course ==
Its source is on wet, high ground near the west coast. The river first flows east, and then it turns south through farms and old towns. It often floods after heavy rain. The mouth is very wide, and the tide there is one of the highest in the world. On some days the sea makes a wave that moves up the river for a long way.

== People ==
The river was once used to carry coal and [[iron]] to the sea. The first large bridge made of iron was built across it in 1779, and it can still be seen today. Two long road bridges cross the mouth. The river also gives water to millions of people.

== Wildlife ==
When the tide is low, thousands of birds feed on the mud. Young eels come into the river from the ocean every spring.

== References ==
{{Reflist}}

[[Category:Rivers of Europe]]</text>
      <sha1>sny1bje4ikh0p3sip0tzpz8pxowzctj</sha1>
    </revision>
  </page>
  <page>
    <title>Valley</title>
    <ns>0</ns>
    <id>82</id>
    <revision>
      <id>1082</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1082</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1009" sha1="4jcmr7eyhvj38ec1u5qmls65m6tg13p" xml:space="preserve">A '''valley''' is a long area of low land between hills or [[mountain]]s. There is usually a [[river]] at the bottom of it.&lt;ref&gt;{{cite book |title=Sample atlas |page=41}}&lt;/ref&gt; Some valleys are only a few steps wide, and others are large enough to hold many cities.

== How valleys form ==
Most valleys are made by water. A fast river carries sand and stones, which slowly wear the rock away. Such a valley is narrow, and its sides are steep. Other valleys were made by [[glacier]]s. The ice moved down from the high ground and left a valley with a wide, flat floor. There are many of these in the [[Alps]], and they often have a lake in them. A third kind forms where the surface of the [[Earth]] is pulled apart.

== People ==
In the mountains, most people live in the valleys. It is warmer there than on the slopes, the wind is not as strong, and the soil is better for farms. Roads often follow a valley, because it is the easiest way through a range.

== References ==
{{Reflist}}

[[Category:Mountains]]</text>
      <sha1>4jcmr7eyhvj38ec1u5qmls65m6tg13p</sha1>
    </revision>
  </page>
  <page>
    <title>Io (moon)</title>
    <ns>0</ns>
    <id>83</id>
    <revision>
      <id>1083</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1083</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="994" sha1="jr77vnm6raa6ejqhjze5msxfjh1e1cs" xml:space="preserve">'''Io''' is one of the four large moons of [[Jupiter]], and of these it is the closest to the [[planet]]. It is a little larger than the [[Moon]] of the [[Earth]].&lt;ref&gt;{{cite book |title=Sample guide to the sky |page=14}}&lt;/ref&gt; It goes around Jupiter in less than two days.

== Surface ==
Io is made mostly of rock, and it probably has a core of [[iron]]. It has hundreds of active volcanoes, more than any other body in the [[Solar System]]. They cover the ground with yellow, red and black dust, so the surface is always young and has almost no craters. The heat comes from the pull of Jupiter, which changes the shape of the moon again and again. Away from the volcanoes it is very cold. The atmosphere is very thin, and there is almost no water.

== Exploration ==
Io was discovered in 1610, and it is easy to see with a small telescope. Its volcanoes were not known until 1979, when a spacecraft flew past and took pictures of them.

== References ==
{{Reflist}}

[[Category:Solar System]]</text>
      <sha1>jr77vnm6raa6ejqhjze5msxfjh1e1cs</sha1>
    </revision>
  </page>
  <page>
    <title>Great tit</title>
    <ns>0</ns>
    <id>84</id>
    <revision>
      <id>1084</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1084</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1024" sha1="7cwpujsrqpmcjuz03y23ormlrh8horv" xml:space="preserve">The '''great tit''' (''Parus major'') is a small [[bird]] of woods, parks and gardens. It is common in most of [[Europe]], and it is also found in parts of [[Asia]] and in the north of [[Africa]].&lt;ref&gt;{{cite book |title=Sample field guide |page=22}}&lt;/ref&gt;

== Description ==
It is about {{convert|14|cm|in}} long. The head is black with white sides, and the back is green. The breast is yellow, with a black line down the middle. The line is wider in the male than in the female.

== Behaviour ==
In summer it eats insects, which it takes from the leaves of [[tree]]s. In winter it eats seeds and nuts, and it often comes to houses where people put out food. Most great tits stay in the same place all year. The song is loud and has only two notes.

== Breeding ==
The nest is in a hole in a tree or a wall, and it is lined with moss and hair. There may be as many as twelve eggs. Both parents bring food to the young, which leave the nest after about three weeks.

== References ==
{{Reflist}}

[[Category:Birds of Europe]]</text>
      <sha1>7cwpujsrqpmcjuz03y23ormlrh8horv</sha1>
    </revision>
  </page>
  <page>
    <title>Common buzzard</title>
    <ns>0</ns>
    <id>85</id>
    <revision>
      <id>1085</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1085</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1046" sha1="qm5i8v9pc21fpicc6tsazkuxq8vpcqh" xml:space="preserve">The '''common buzzard''' (''Buteo buteo'') is a [[bird]] of prey. It lives in [[Europe]] and western [[Asia]], in places where there are both woods and open fields.&lt;ref&gt;{{cite book |title=Sample field guide |page=23}}&lt;/ref&gt; It is much smaller than the [[golden eagle]].

== Description ==
The buzzard has wide wings and a short, round tail. It is about {{convert|50|cm|in}} long. Most birds are dark brown, but some are almost white. The female is a little larger than the male.

== Behaviour ==
It hunts mice and other small animals, and it also eats worms. It often sits on a post for a long time and watches the ground. On warm days it flies in circles high above the land. Birds from the coldest countries spend the winter in [[Africa]].

== Breeding ==
A pair may stay together for life. They build a large nest of sticks near the edge of a forest, and they often use it for several years. The female lays two to four eggs. The young begin to fly when they are about seven weeks old.

== References ==
{{Reflist}}

[[Category:Birds of prey]]</text>
      <sha1>qm5i8v9pc21fpicc6tsazkuxq8vpcqh</sha1>
    </revision>
  </page>
  <page>
    <title>Common yew</title>
    <ns>0</ns>
    <id>86</id>
    <revision>
      <id>1086</id>
      <timestamp>2026-12-25T00:00:00Z</timestamp>
      <contributor deleted="deleted" />
      <origin>1086</origin>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text bytes="1025" sha1="etiakppzpcu5gh6v1n662804frij90e" xml:space="preserve">The '''common yew''' (''Taxus baccata'') is an evergreen [[tree]] that is native to much of [[Europe]]. It grows very slowly, and some yews are thought to be more than a thousand years old.&lt;ref&gt;{{cite book |title=Sample book of trees |page=21}}&lt;/ref&gt;

== Description ==
The tree is rarely more than {{convert|20|m|ft}} tall, but its trunk can become very thick. The bark is thin and brown. The needles are flat, soft and dark green. The yew has no hard cones. Each seed sits in a red cup, which birds like to eat. Almost every other part of the tree is poisonous to people and to horses.

== Habitat ==
It needs less light than most trees, so it can live under the [[European beech|beech]] and the [[English oak|oak]]. It is often found on steep slopes.

== Uses ==
The wood is hard, but it bends without breaking. For this reason it was used to make bows. Today the yew is planted in gardens, where it is cut into hedges, and old trees often stand beside churches.

== References ==
{{Reflist}}

[[Category:Trees of Europe]]</text>
      <sha1>etiakppzpcu5gh6v1n662804frij90e</sha1>
    </revision>
  </page>
</mediawiki>
