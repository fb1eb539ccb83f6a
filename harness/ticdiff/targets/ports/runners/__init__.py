"""The two ways to set up and start the pinned ports: in Docker, or unpacked on this machine."""

RUNNER_NAMES = ("docker", "local")
"""In the order that `auto` tries them."""
RUNNERS = ("auto", *RUNNER_NAMES)
