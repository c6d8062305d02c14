"""A receiver that could lose or merge events is refused when it is built."""

import pytest
from endpoint import ShopRaised, needs


def assert_refused(endpoint, words, **settings):
    with pytest.raises(ShopRaised, match=words):
        endpoint.call("setup", **settings)


@pytest.mark.parametrize("namespace", [" ", "line\nbreak", "n" * 1025], ids=["blank", "control", "long"])
def test_a_namespace_must_be_a_name(endpoint, namespace):
    assert_refused(endpoint, "namespace must name", namespace=namespace)


@needs("mysql")
def test_mysql_refuses_a_namespace_that_it_would_cut(endpoint):
    assert endpoint.deliver("A", namespace=endpoint.test.ljust(436, "n")).status == 200
    if "learns_dialect_late" in endpoint.store.traits:
        assert endpoint.deliver("B", namespace="n" * 437).status >= 500
        assert endpoint.logged("436")
        assert endpoint.runs() == ["A"]
    else:
        assert_refused(endpoint, "436", namespace="n" * 437)


@pytest.mark.parametrize("name", ["lease", "retention"])
def test_a_duration_cannot_be_negative(endpoint, name):
    assert_refused(endpoint, "positive", **{name: -1})


def test_handlers_by_type_need_a_scheme_with_types(endpoint):
    assert_refused(endpoint, "no event types", scheme="dropbox", types="order.paid")


@needs("key")
def test_one_key_may_not_stand_for_a_whole_batch_by_accident(endpoint):
    endpoint.configure(scheme="gocardless", key_header="X-Order")
    assert_refused(endpoint, "sends batches")
    endpoint.call("setup", split=False)


@needs("leased")
def test_after_needs_a_transactional_store(endpoint):
    assert_refused(endpoint, "transactional store", after=1)


@pytest.mark.parametrize("name", ["defer", "after"])
def test_defer_and_after_need_the_inbox(endpoint, name):
    assert_refused(endpoint, "need the inbox", inbox=False, **{name: 1})


def test_a_key_that_signs_for_every_customer_needs_expect(endpoint):
    endpoint.configure(scheme="wise")
    assert_refused(endpoint, "subscription_id")
