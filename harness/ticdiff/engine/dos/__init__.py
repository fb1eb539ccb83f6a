"""The heap and the overruns that vanilla demos depend on."""
