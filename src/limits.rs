//! Limits on input, each far above any real header. `docs/safety.md` lists them.

pub const FILE_BYTES: usize = 8 << 20;
/// A stamped file may be larger, so that whatever was patched can be reverted.
pub const STAMPED_FILE_BYTES: usize = 2 * FILE_BYTES;
pub const PATCH_BYTES: usize = 1 << 20;
/// Files opened for one side of the comparison, and their bytes together.
pub const FILES: usize = 1_000;
pub const TOTAL_BYTES: usize = 32 << 20;
/// Tokens in those files, and again in what they expand to.
pub const TOKENS: usize = 1_500_000;
/// Bytes in one word or literal.
pub const TOKEN_BYTES: usize = 4_096;
/// Tokens moved while expanding macros and following includes.
pub const STEPS: usize = 10_000_000;
/// Depth of conditionals, includes, brackets and macro arguments.
pub const NESTING: usize = 200;
/// Bytes of a declaration that tree-sitter is to read, and of all such together.
pub const DECLARATION_BYTES: usize = 16 << 10;
pub const PARSED_BYTES: usize = 2 << 20;
/// Bytes of those that are malformed or longer than usual, which cost tree-sitter far more.
pub const UNUSUAL_BYTES: usize = 48 << 10;
pub const USUAL_DECLARATION_BYTES: usize = 512;
/// Conditions on the glibc version in CUDA's headers. Each costs another evaluation.
pub const GLIBC_CONDITIONS: usize = 64;
/// Bytes of one message of a log, or of one command in it. The rest is not read as part of it.
pub const MESSAGE_BYTES: usize = 16 << 10;
/// Different messages that are kept for each pattern of a rule.
pub const MESSAGES_OF_A_FORM: usize = 64;
