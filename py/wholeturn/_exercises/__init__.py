"""The exercises, one to a folder, their grader, and the judge of predictions.

Nothing is imported here, so that the playground can judge a prediction without loading the grader.
"""
