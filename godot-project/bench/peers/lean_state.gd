extends "lean_automaton.gd".State
## A state with a file of its own, so that it can be saved.
