//! What sort of line a tool has printed. This knows the tools' formats, and nothing of causes.

use std::sync::LazyLock;

use regex_automata::{Input, meta::Regex, util::syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A compiler's error, at a place in a file.
    CompileError,
    /// A linker's or the loader's error for one symbol.
    Undefined,
    /// Any other error.
    Error,
    /// An error in another language than English.
    Translated,
    /// A builder or a compiler says that a step has failed, and not why.
    Summary,
    Warning,
    Status,
    Command,
    /// It tells where the next message arose, as a traceback does.
    Lead,
    /// It belongs to the message before it.
    Note,
    /// It names a log that has more.
    Pointer,
    /// A line with no mark of its sort. A program may say anything so, and go on.
    Plain,
}

/// The mark that stands first in the line decides. At one place, the first in this list does.
#[rustfmt::skip]
const MARKS: [(Kind, &str); 22] = [
    (Kind::Note, r"^\d+ \||^referenced by |^Please set them|^Missing variable is|^\w*_\w+(?: \(ADVANCED\))?$"),
    (Kind::Note, r"[\d)]: (?:note:|here$)|^Call Stack|^sccache: caused by"),
    (Kind::Lead, r#"^In file included from|^from \S+[:,]$|^File "|^Traceback \(|: [Ii]n (?:\w+ )*function"#),
    (Kind::Summary, r"^g?make(?:\[\d+\])?: \*\*\* \[|^FAILED: |^ninja: build stopped|^collect2: |^-- Configuring incomplete"),
    (Kind::Summary, r"^compilation (?:terminated|aborted)|^\d+ (?:catastrophic |warnings? and \d+ )?errors? (?:detected|generated)"),
    (Kind::Summary, r"^error: (?:command .* failed|subprocess-exited|failed to run custom|linking with|could not compile)"),
    (Kind::Summary, r"^(?:ERROR: Failed (?:building|to build)|\S+: error: linker command|(?:subprocess\.)?CalledProcessError)"),
    (Kind::Summary, r"^RuntimeError: Error (?:compiling objects|building extension)|^CMake Error at \S+_generated_"),
    (Kind::Summary, r"^nvcc fatal +: Failed to (?:preprocess|detect) host|^\*\*\* CMake \w+ failed"),
    (Kind::Pointer, r"^configure: error: in |CMake(?:ConfigureLog\.yaml|Error\.log)|meson-log\.txt|spack-build-out\.txt|config\.log|-(?:out|err)\.log$"),
    (Kind::Status, r"^-- |^checking |^#\$ |^(?:Building|Linking) [A-Z]|\bINFO\b|^[IWE]\d* \S+\]|^ptxas info"),
    (Kind::Warning, r"[Ww]arning(?: #\S+)? *:|\bWARN(?:ING)?\b|^CMake (?:Warning|Deprecation)|^\[[Ww]"),
    (Kind::CompileError, r"(?:\(\d+\)|:\d+|command-line>): (?:fatal |catastrophic |internal (?:compiler )?)?error\b"),
    (Kind::Error, r#"^[^ :("]+(?::| [a-z]+)? (?:fatal error|error|fatal) *:|^ptxas [^;]*; (?:error|fatal)"#),
    (Kind::Error, r"^[\w.]*(?:Error|Exception)(?::|$)|^(?:error|ERROR)\S*:|: ERROR: |^CMake Error"),
    (Kind::Error, r"^\S*\bld(?:\.\w+)?: (?:cannot|failed)|^g?make\S* \*\*\* No rule|^thread .* panicked|^mold: fatal"),
    (Kind::Error, r"multiple definition of|:\d+: Error: |: link error: |relocation (?:truncated|R_)|error while loading shared"),
    (Kind::Undefined, r"undefined (?:reference|symbol:)"),
    (Kind::Translated, "Fehler:|erreur ?:|errore:|erro:|fout:|błąd:|chyba:|hata:|ошибка:|помилка:|错误 ?(?:：|:)|錯誤(?:：|:)|エラー:|오류:"),
    (Kind::Translated, "definierter Verweis|référence indéfinie|sin definir|non definito|não definida|неопределённая ссылка|未定义的引用|定義されていない参照"),
    (Kind::Translated, "nicht gefunden|Aucun fichier|No existe el |Нет такого файла|没有那个文件|找不到 -l|error fatal:"),
    (Kind::Command, r#"(?:^|[ /"-])(?:nvcc|g?cc|[gc]\+\+|clang(?:\+\+)?|[gn]v?fortran|pgf90|icp?c)(?:-[\d.]+)?"? +(?:-|\S+\.(?:cu?|cc|cpp|o)\b)"#),
];

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = MARKS.map(|(_, pattern)| pattern);
    Regex::builder()
        .syntax(syntax::Config::new().unicode(false).utf8(false))
        .configure(Regex::config().utf8_empty(false))
        .build_many(&patterns)
        .expect("the marks are valid")
});

impl Kind {
    /// With the offset at which the mark ends.
    pub fn of(line: &[u8]) -> (Self, usize) {
        let Some(mark) = MARK.search_half(&Input::new(line)) else {
            return (Self::Plain, 0);
        };
        let has = |words: &str| memchr::memmem::find(line, words.as_bytes()).is_some();
        match MARKS[mark.pattern()].0 {
            // lld and Python put their own mark first.
            Self::Error | Self::CompileError
                if has("undefined reference") || has("undefined symbol:") =>
            {
                (Self::Undefined, 0)
            }
            kind => (kind, mark.offset()),
        }
    }

    pub fn is_error(self) -> bool {
        matches!(
            self,
            Self::CompileError | Self::Undefined | Self::Error | Self::Translated
        )
    }
}
