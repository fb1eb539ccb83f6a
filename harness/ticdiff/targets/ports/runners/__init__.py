"""The two ways to set up and start the pinned ports: in Docker, or unpacked on this machine."""
