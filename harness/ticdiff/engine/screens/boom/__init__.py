"""Between levels, from Boom on."""
