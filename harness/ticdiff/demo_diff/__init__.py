"""What `ticdiff diff` does with a demo, a finding, or a folder or manifest of them."""
