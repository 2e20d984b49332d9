"""What native output needs and Paddle lacks. An output gets the definitions that it uses, in one file.

So each top-level name is unique across these modules, and nothing here patches Paddle.
"""
