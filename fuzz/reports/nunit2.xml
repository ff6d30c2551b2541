<test-results failures="1"><test-suite success="False"><test-case name="A.b(1)" success="False">
<failure><message>no</message><stack-trace>at Shop.Cart.Tax() in /src/Cart.cs:line 3</stack-trace></failure></test-case><test-case name="c" executed="False"/></test-suite></test-results>
