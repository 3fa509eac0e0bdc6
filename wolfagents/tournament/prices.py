"""What a model's tokens cost: the user's own price, or else the list price from genai-prices."""

from datetime import UTC, datetime

from wolfagents.settings import Config, Price, Route

_LISTED_AS = {"gemini": "google", "moonshot": "moonshotai", "zhipu": "zhipuai"}
_TOKENS = 1000  # a usual prompt, since some prices rise for very long ones


def price(config: Config, route: Route, when: float) -> Price | None:
    name = str(route.model)
    if route.label in config.prices:
        return config.prices[route.label]
    provider = None if route.base_url else config.provider_of(name)
    if name in config.prices or not provider or "/" not in name:
        return config.prices.get(name)
    from genai_prices import Usage, calc_price  # it takes half a second to load

    def per_million(**counts: int) -> float:
        usage, listed_as = Usage(**counts), _LISTED_AS.get(provider, provider)
        then = datetime.fromtimestamp(when, UTC)
        bill = calc_price(
            usage, name.partition("/")[2], provider_id=listed_as, genai_request_timestamp=then
        )
        return float(bill.total_price) * 1e6 / _TOKENS

    try:
        return Price(
            input=per_million(input_tokens=_TOKENS),
            output=per_million(output_tokens=_TOKENS),
            cached_input=per_million(input_tokens=_TOKENS, cache_read_tokens=_TOKENS),
            cache_write=per_million(input_tokens=_TOKENS, cache_write_tokens=_TOKENS),
        )
    except LookupError:
        return None
