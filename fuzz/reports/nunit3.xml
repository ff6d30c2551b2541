<test-run failed="1"><test-suite result="Failed"><test-case name="a" result="Failed">
<failure><message>no</message><stack-trace>at Shop.Cart.Tax() in /src/Cart.cs:line 3</stack-trace></failure></test-case><test-case name="b" result="Passed"/></test-suite></test-run>
