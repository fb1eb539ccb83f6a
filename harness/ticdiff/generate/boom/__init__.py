"""What is generated only from Boom on: its maps, its patches and its headers' options."""
