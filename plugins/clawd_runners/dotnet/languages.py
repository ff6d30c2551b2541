"""The words that `dotnet test` prints in each of its languages, as alternatives for a pattern.

In order: English, Czech, German, Spanish, French, Italian, Japanese, Korean, Polish, Portuguese, Russian, Turkish, and
simplified and traditional Chinese, less those that repeat an earlier one.
"""

# VSTest: before a test's name, and before the counts of a project.
FAILED = (
    "Failed|Neúspěšné|Fehler|Con error|Échoué|Non superato|失敗|실패|Niepowodzenie|Com falha|Не пройден|Başarısız|失败"
)
PASSED = (
    "Passed|Úspěšné|Bestanden|Correctas|Réussi|Superato|成功|통과|Powodzenie|Aprovado|Пройден|Başarılı|已通过|已通過"
)
SKIPPED = (
    "Skipped|Přeskočeno|Übersprungen|Omitidas|Ignoré|Ignorato|スキップ|건너뜀|Pominięto|Ignorado|Пропущен|Atlandı"
    "|已跳过|已跳過"
)

# VSTest at normal verbosity: the rows of the closing block.
TOTAL_ROW = (
    "Total tests|Celkový počet testů|Gesamtzahl Tests|Pruebas totales|Nombre total de tests|Totale test|テストの合計数"
    "|총 테스트 수|Łączna liczba testów|Total de testes|Всего тестов|Toplam test sayısı|测试总数|測試數總計"
)
FAILED_ROW = (
    r"Failed|Neúspěšné|Nicht bestanden|Incorrecto|Non réussi\(s\)|Non superati|失敗|실패|Zakończone niepowodzeniem"
    "|Com falha|Не пройдено|Başarısız|失败数"
)
PASSED_ROW = (
    r"Passed|Úspěšné|Bestanden|Correcto|Réussi\(s\)|Superati|成功|통과|Zakończone pomyślnie|Aprovados|Пройдено|Geçti"
    "|通过数|通過"
)
ABORTED = (
    "Test Run (?:Aborted|Canceled)|Testovací běh se (?:přerušil|zrušil)|Testlauf abgebrochen"
    "|Serie de pruebas (?:anulada|cancelada)|Série de tests (?:abandonnée|annulée)"
    "|Esecuzione dei test (?:interrotta|annullata)|テスト実行が(?:中止|取り消)|테스트 실행이 (?:중단|취소)"
    "|Przebieg testu został (?:przerwany|anulowany)|Execução de Teste (?:Anulada|Cancelada)"
    "|Тестовый запуск (?:прерван|отменен)|Test Çalıştırması (?:Durduruldu|İptal)|测试运行已(?:中止|取消)"
    "|測試回合已(?:中止|取消)"
)

# Microsoft.Testing.Platform.
PLATFORM_FAILED = (
    "failed|selhalo|fehlerhaft|con errores|échec|operazione non riuscita|失敗|실패|zakończone niepowodzeniem|com falha"
    "|сбой|başarısız|失败|已失敗"
)
PLATFORM_SUMMARY = (
    "Test run summary|Souhrn testovacího běhu|Testlaufzusammenfassung|Resumen de la serie de pruebas"
    "|Résumé de série de tests|Riepilogo esecuzione test|テストの実行の概要|테스트 실행 요약"
    "|Podsumowanie przebiegu testu|Resumo da execução de teste|Сводка тестового запуска"
    "|Test çalıştırması özeti|测试运行摘要|測試回合摘要"
)
