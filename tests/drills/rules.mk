DRILL_PARTS := install-python install-js install-php install-ruby servers

.PHONY: drills test-drills drill-clients
drill-clients:
	@$(REQUIRE) $(call php-module,redis,redis) $(call php-module,pdo_sqlite,sqlite3) 'ruby -rredis -e1:ruby-redis'

drills: $(DRILL_PARTS) drill-clients
	$(PYTEST) -s tests/drills
	$(PYTHON) tests/drills/volume.py 2000000 8000
	$(PYTHON) tests/drills/volume.py 20000000 80000

test: test-drills
test-drills: $(DRILL_PARTS) drill-clients
	DRILL_EVENTS=400 $(PYTEST) tests/drills
	$(PYTHON) tests/drills/volume.py 20000 80
