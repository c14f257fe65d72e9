# Kills, stops or starves the commands' processes in 200 seeded trials. `make test` runs ten.
# As in `FLIPDROP_CHAOS_SEED=200 make trial-chaos`, for the next 200.
.PHONY: trial-chaos
trial-chaos: all
	FLIPDROP_BUILD=$(BUILD) $(PYTHON) -B -m pytest -c tests/pytest.ini --numprocesses 2 \
	    tests/trials/trial_chaos.py
