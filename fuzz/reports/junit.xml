<testsuites failures="1"><testsuite name="s" tests="3"><testcase classname="c" name="a"><skipped/><failure message="m">at a.B.c(B.java:1)&#27;</failure></testcase>
<testcase name="b"><flakyFailure/></testcase><testcase name="c" status="disabled"/></testsuite><testsuite tests="1" errors="1"/></testsuites>
