<?xml version="1.0"?><testsuite name="pytest"><testcase classname="t.a.TestB" name="c"><error message="collection failure">t/a.py:1: in x
E no</error></testcase>
<testcase classname="t.a" name="d"><failure/></testcase></testsuite>
