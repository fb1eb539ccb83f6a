"""The rules of Boom, which those of MBF and MBF21 build on."""
