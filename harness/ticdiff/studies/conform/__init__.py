"""The graded suite: small cases with traces recorded from the ports, for engines in the making."""
