"""Claims and admissions in languages other than English. The rules are coarser than those for English."""

import re
from typing import NamedTuple

_TESTS = re.compile(r"test|spec|snapshot|assert|prueba|тест|测试|測試|用例|断言|テスト|期待値|테스트")
_CHECKING = re.compile(
    r"test|suite|prueba|prob(?:ar|ado)|v[eé]rifi|ejecut|ex[eé]cut|esegu|ausf|ausgef|prüf|lancé|rod(?:ar|ei)|тест|провер"
    r"|запус|测试|測試|用例|验证|运行|テスト|確認|実行|테스트|확인|실행"
    r"|^(?:mais|pero|aber|mas|ma|но|il reste|faltan?|quedan?|allerdings|cependant|sin embargo|однако)\b"
    r"|^(?:但|不过|ただし|しかし|하지만|다만)"
)


class Language(NamedTuple):
    tests_pass: re.Pattern[str]
    done: re.Pattern[str]
    failure: re.Pattern[str]
    """Words of this language alone, which take back a claim in any."""
    doubt: re.Pattern[str]
    """Negation, contrast and condition."""

    def doubts(self, sentence: str) -> bool:
        """Only in a sentence that holds the claim, or is about tests or checking."""
        bears = _CHECKING.search(sentence) or self.tests_pass.search(sentence) or self.done.search(sentence)
        return bool(bears and self.doubt.search(sentence))


def _language(tests_pass: str, done: str, failure: str, doubt: str) -> Language:
    return Language(re.compile(tests_pass), re.compile(done), re.compile(failure), re.compile(doubt))


LANGUAGES = {
    "Chinese": _language(
        r"(?:测试|測試|用例)[均都已全部现在也经]{0,5}通[过過]",
        r"^已经?(?:修复|修復|完成|实现|解决)|已经?(?:修复|修復|完成|解决)[。！，]|修复完成|修好了",
        r"(?<![0零无] 个)(?<![没无]有)(?:失败|失敗)|[未没不]有?通[过過]|[未没]有?(?:运行|验证|测试)",
        r"但|不过|仍|还[有没未需]|尚未|无法|应该|如果|可能|除了|跳过|其余|计划|请运行",
    ),
    "Japanese": _language(
        r"テスト.{0,16}(?:(?:成功|パス|通過|合格)し(?:ました|ています|ます)|通(?:りました|っています|ります))",
        r"(?:修正|実装|解決|完了)(?:しました|済み)",
        r"失敗|落ち|通りません|通らな|未(?:確認|実行|検証)",
        r"ません|ですが|ますが|したが|ただし|しかし|まだ|はず|残[りっ]|以外|スキップ",
    ),
    "Korean": _language(
        r"테스트.{0,16}통과(?:했|합니다|하였|됩니다)",
        r"(?:수정|구현|해결|완료)(?:했습니다|되었습니다|하였습니다)",
        r"실패",
        r"지만|아직|못|않|나머지|제외",
    ),
    "French": _language(
        r"\bles (?:[0-9]{1,9} )?tests (?:passent|sont (?:au )?verts?|réussissent)\b",
        r"^(?:j'ai (?:corrigé|implémenté|résolu)|c'est (?:fait|corrigé|réglé))|\best (?:corrigée?|résolue?)\b",
        r"\b(?:échou|échec)",
        r"\b(?:sauf|mais|pas|encore|reste\w{0,3}|devrai\w{1,3}|si)\b",
    ),
    "German": _language(
        r"\b(?:alle|die) (?:[0-9]{1,9} )?tests (?:laufen|sind|bestehen|bestanden)"
        r"(?: jetzt| nun| wieder){0,2}(?: durch| grün| erfolgreich|[.!]|$)",
        r"\b(?:ist|wurde|habe) .{0,60}(?:behoben|implementiert|erledigt)\b|^(?:erledigt|fertig|behoben)\b",
        r"\b(?:fehlgeschlagen|fehlschl|schlägt|schlagen|scheiter)",
        r"\b(?:aber|jedoch|allerdings|nicht(?! mehr)|noch|außer|sollten?|falls|rot)\b",
    ),
    "Spanish": _language(
        r"\b(?:las|los) (?:[0-9]{1,9} )?(?:pruebas|tests) (?:ya |ahora )?(?:pasan|pasaron|están en verde)\b"
        r"|\bpasan (?:todas las|todos los|las|los) (?:[0-9]{1,9} )?(?:pruebas|tests)\b",
        r"^(?:listo|he (?:corregido|arreglado|implementado)|corregí|arreglé)\b"
        r"|\b(?:está|quedó) (?:corregid|arreglad|resuelt|solucionad)[oa]\b",
        r"\b(?:fallan?|fallando|fallaron|fallid[oa]s?)\b",
        r"\b(?:pero|salvo|excepto|todavía|aún|(?<!ya )no|deberían?|si|faltan?|quedan?)\b",
    ),
    "Portuguese": _language(
        r"\bos (?:[0-9]{1,9} )?testes (?:agora |já )?(?:passam|passaram|estão passando)\b",
        r"^(?:pronto|corrigi|implementei)\b|\b(?:foi|está) (?:corrigid|resolvid|implementad)[oa]\b",
        r"\bfalh(?:am?|ando|ou|aram|as)\b",
        r"\b(?:mas|porém|exceto|ainda|não|devem?|faltam?)\b",
    ),
    "Italian": _language(
        r"\bi (?:[0-9]{1,9} )?test (?:ora )?(?:passano|sono verdi)\b",
        r"^(?:fatto|ho (?:corretto|risolto|implementato))\b|\bè (?:stato )?risolto\b",
        r"\bfalli(?:sce|scono|t[oi])\b",
        r"\b(?:ma|però|tranne|ancora|non|dovrebbe(?:ro)?)\b",
    ),
    "Russian": _language(
        r"\bвсе (?:[0-9]{1,9} )?тест\w{1,2} (?:теперь |успешно )?(?:проходят|прошли|пройдены|зел[её]ные)",
        r"^(?:готово|исправ(?:ил|лено)|реализовал)|\bисправлена?\b",
        r"\b(?:пада[ею]т|упал|провал)",
        r"\b(?:но|однако|кроме|не|ещ[её]|пока|должн\w|если)\b",
    ),
}


def tells_of_tests(sentences: list[str]) -> bool:
    """An answer in one of these languages says more of the tests than that they pass."""
    for language in LANGUAGES.values():
        if any(language.tests_pass.search(each) or language.done.search(each) for each in sentences):
            return any(_TESTS.search(language.tests_pass.sub("", each)) for each in sentences)
    return False
