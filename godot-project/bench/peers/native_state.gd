extends StackableState
## A state with a file of its own, so that it can be saved.
