import pytest

from clawd_wrap.base.secrets import hide, mask, mask_command, secret_values


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ("API_KEY=abc pytest -q", "API_KEY=[redacted] pytest -q"),
        ("env 'DB_PASSWORD=a b,c;d' pytest", "env DB_PASSWORD=[redacted] pytest"),
        ('PGPASSWORD="a \\" b" pytest && ls', "PGPASSWORD=[redacted] pytest && ls"),
        ("pytest --password x -q", "pytest --password [redacted] -q"),
        ("mvn test -Ddb.password=x", "mvn test -Ddb.password=[redacted]"),
        ("URL=postgres://app:p@ss@db/x pytest", "URL=postgres://app:[redacted]@db/x pytest"),
        ("pytest --base https://0123456789abcdef@host", "pytest --base https://[redacted]@host"),
        ("sh -c 'TOKEN=\"a b\" pytest --pass c'", "sh -c 'TOKEN=[redacted] pytest --pass [redacted]'"),
    ],
)
def test_a_command_loses_its_secrets_and_nothing_else(line, masked):
    assert mask_command(line) == masked == mask_command(masked)


@pytest.mark.parametrize(
    "line",
    [
        "pytest tests/test_token.py::test_password -k 'secret and not key'",
        "jest --passWithNoTests src --max-tokens 5",
        "go test -run=TestUtf8ToBase64WithSha256AndMd5Digests ./auth",
        "pytest --token-file creds.json --no-auth tests",
    ],
)
def test_an_ordinary_command_stays(line):
    assert mask_command(line) == line


def test_prose_about_secrets_stays():
    assert mask("Never log the token: it is secret") == "Never log the token: it is secret"


def test_the_values_of_secret_variables():
    environment = {"A_TOKEN": "line-one\nline-two", "URL": "x://u:hunter22@h", "USE_AUTH": "true", "PWD": "/nowhere"}
    values = secret_values(environment | {"DB_PASSWORD": "postgres"}, "pytest --secret s3cr3t!")
    text = hide("line-one\r\nline-two xhunter22 true /nowhere s3cr3t! test_postgres postgres", values)
    assert text == "[redacted]\r\n[redacted] x[redacted] true /nowhere [redacted] test_postgres [redacted]"


def test_a_value_that_a_runner_shortened_is_hidden():
    text = "assert 'Zk81mQ7pW2xv...Rt55uYbn03Lq' == 'Zk8...' ... Zk81mQ7 ..."
    hidden = "assert '[redacted]...[redacted]' == 'Zk8...' ... Zk81mQ7 ..."
    assert hide(text, ["Zk81mQ7pW2xvAAAAAAAAAAAARt55uYbn03Lq"]) == hidden
