<TestRun><Results><UnitTestResult testName="a" outcome="Failed"><InnerResults>
<UnitTestResult testName="b" outcome="Failed"><Message>no</Message><StackTrace>at Shop.Cart.Tax() in /src/Cart.cs:line 3</StackTrace></UnitTestResult>
</InnerResults></UnitTestResult></Results><ResultSummary outcome="Failed"><Counters failed="1"/></ResultSummary></TestRun>
