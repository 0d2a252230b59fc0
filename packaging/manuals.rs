//! Writes the manual pages and shell completions into the `share` folder that it is given.

use std::io;
use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;
use cuda_hdrfix::unstable::Cli;

fn main() -> io::Result<()> {
    let share: PathBuf = std::env::args_os()
        .nth(1)
        .ok_or_else(|| io::Error::other("usage: manuals SHARE"))?
        .into();
    let folder = |name: &str| fs_err::create_dir_all(share.join(name)).map(|()| share.join(name));

    clap_mangen::generate_to(
        Cli::command().disable_help_subcommand(true),
        folder("man/man1")?,
    )?;
    for (shell, place, name) in [
        (Shell::Bash, "bash-completion/completions", "cuda-hdrfix"),
        (Shell::Zsh, "zsh/site-functions", "_cuda-hdrfix"),
        (Shell::Fish, "fish/vendor_completions.d", "cuda-hdrfix.fish"),
    ] {
        let mut file = fs_err::File::create(folder(place)?.join(name))?;
        clap_complete::generate(shell, &mut Cli::command(), "cuda-hdrfix", &mut file);
    }
    Ok(())
}
