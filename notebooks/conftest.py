import os

os.environ["WILDLAB_NOTEBOOK_SCALE"] = "0.02"  # The tests run each notebook at this part of its size.
