# Tries `flipdrop cluster` on a real Slurm of one node. It needs root, slurm-wlm, munge and
# iproute2, so `make test` leaves it out. Its daemons listen only in a network namespace of
# their own, and end with the process namespace.
.PHONY: trial-cluster
trial-cluster: all
	FLIPDROP_BUILD=$(BUILD) unshare --net --pid --fork --kill-child --mount-proc \
	    sh -c '"$$@"; exit' reaper $(PYTHON) -B -m pytest -c tests/pytest.ini tests/trials/trial_slurm.py
