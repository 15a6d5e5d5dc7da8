from rdfkbc.solve._closure import Closure

class Regrowth:
    def __init__(self, world: Closure, seed: int) -> None: ...
