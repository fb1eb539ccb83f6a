"""Longer measurements that end in a page of their own."""
