"""Test frameworks of C and C++. Their programs have any name, so only their output tells them."""
