"""How each known deviation shows in the evidence, as narrowly as can be told.

A recogniser asks for its cause on the tic and in the object that differs, and for nothing else to
differ that this cause cannot have touched.
"""
