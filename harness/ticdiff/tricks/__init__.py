"""The movement and sight tricks: performed by a catalogue, and recognised in any demo."""
