//! Finding programs, and running one so that all it starts ends with it.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// A command that runs in `folder`. A bare name is looked up on the PATH, and a path starts from
/// `folder`. On Windows either may leave out an ending such as `.exe` or `.cmd`.
pub fn command_in(folder: &Path, program: impl AsRef<OsStr>) -> io::Result<Command> {
    let (program, path) = (Path::new(&program), std::env::var_os("PATH"));
    let is_bare = program.components().count() == 1;
    let found = match which::which_in(program, path, folder) {
        Ok(found) => found,
        // The system will say what is wrong with it.
        Err(_) if !is_bare => folder.join(program),
        Err(_) => {
            let mut problem = "it is not on the PATH".to_owned();
            if which::which_in(program, Some(folder), folder).is_ok() {
                problem += &format!("; for the one in the project, write ./{}", program.display());
            }
            return Err(io::Error::new(ErrorKind::NotFound, problem));
        }
    };
    let mut command = Command::new(found);
    command.current_dir(folder);
    Ok(command)
}

/// A line in the language of the system's shell, to run in `folder`.
pub fn shell_in(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    command.current_dir(folder);
    // cmd knows nothing of the backslashes with which `arg` escapes quotes. With /S it takes off
    // the outer pair of quotes, and leaves the rest as typed.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/D /S /C \"{line}\""));
    #[cfg(unix)]
    command.args(["-c", line]);
    command
}

/// A process and all that it starts, which are ended when this is dropped. On Windows they also
/// end if quiver is killed.
pub struct ProcessTree {
    child: Box<dyn ChildWrapper>,
}

impl ProcessTree {
    /// The tree does not hear Ctrl-C, which would look like a crash.
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        {
            use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).wrap(KillOnDrop);
        }
        Ok(Self { child: command.spawn()? })
    }

    /// For a program that may ask for a password. Unix stops a background process that reads the
    /// terminal, so this one either shares quiver's, Ctrl-C included, or is given none.
    pub fn spawn_attended(command: Command) -> io::Result<Self> {
        #[cfg(unix)]
        {
            let mut command = CommandWrap::from(command);
            if !io::IsTerminal::is_terminal(&io::stdin()) {
                command.wrap(process_wrap::std::ProcessSession);
            }
            Ok(Self { child: command.spawn()? })
        }
        #[cfg(windows)]
        Self::spawn(command)
    }

    /// The three streams, if all were piped.
    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((self.child.stdin().take()?, self.child.stdout().take()?, self.child.stderr().take()?))
    }

    /// Standard output and standard error, if both were piped.
    pub fn take_output(&mut self) -> Option<(ChildStdout, ChildStderr)> {
        Some((self.child.stdout().take()?, self.child.stderr().take()?))
    }

    /// How the first process ended, if it has. Those that it started may live on.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        // A job object would answer only once it is empty.
        let first =
            if cfg!(windows) { self.child.inner_mut().inner_mut() } else { &mut *self.child };
        first.try_wait()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // A process that has been waited for is gone, and its id may be another's.
        let is_alone = (&*self.child as &dyn std::any::Any).is::<std::process::Child>();
        if is_alone && matches!(self.child.try_wait(), Ok(Some(_))) {
            return;
        }
        // Even after a clean exit, since it may have left children running.
        let _ = self.child.start_kill();
        let _ = self.child.wait();
    }
}
