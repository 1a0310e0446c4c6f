"""Tests of the routing, and a second routing in plain Python to hold it against."""
