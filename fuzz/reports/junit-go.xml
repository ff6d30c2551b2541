<testsuite name="p"><property name="go.version"/><testcase name="T/a"><failure>a_test.go:1: no</failure></testcase><testcase name="T"><failure/></testcase></testsuite>
