import asyncio
import ssl

from tests.support.certificates import self_signed
from tests.support.deployment import Node
from tests.support.processes import whist
from tests.support.proxy import Proxy
from tests.support.wire import play_games


async def test_the_sdk_and_the_command_speak_tls_and_check_the_certificate(node, tmp_path):
    certificate, key = self_signed()
    (trusted := tmp_path / "ca.pem").write_text(certificate)
    (tmp_path / "tls.pem").write_text(certificate + key)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "tls.pem")
    context.set_alpn_protocols(["h2"])
    edge = await node.deployment.stack.enter_async_context(Proxy(f"tls://{node.address}", context))
    secure = Node(node.deployment, edge.url.replace("127.0.0.1", "localhost"))
    players = [await secure.visitor(tls_ca=trusted) for _ in range(2)]
    for player in players:
        await player.sign_in_as_guest()
    (game_id,) = await play_games(players, 1)

    def replay(server, ca=trusted):
        return whist(
            "replay", game_id, WHIST_SERVER=server, WHIST_TLS_CA=ca, XDG_CONFIG_HOME=tmp_path
        )

    mistakes = {
        "expired or not trusted": replay(edge.url, ca=""),
        "is for another name": replay(edge.url),
        "if it speaks TLS": replay(edge.url.removeprefix("tls://")),
        "does not speak TLS": replay(f"tls://{node.address}"),
        "holds no certificate": replay(secure.address, ca=__file__),
    }
    shown, *failures = await asyncio.gather(replay(secure.address), *mistakes.values())
    assert "Hand 1: " in shown.out
    for hint, failure in zip(mistakes, failures, strict=True):
        failure.check_failed_plainly(hint)
