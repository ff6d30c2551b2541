<assemblies><assembly failed="1" total="2"><errors><error name="e"/></errors><test name="a" result="Fail">
<failure><message>no</message><stack-trace>at Shop.Cart.Tax() in /src/Cart.cs:line 3</stack-trace></failure></test><test name="b" result="Pass"/></assembly></assemblies>
