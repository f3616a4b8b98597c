import os

# torch's threads spin while they wait for each other, which on a busy machine makes small networks crawl.
os.environ.setdefault("OMP_NUM_THREADS", "1")
