//! What stands in the way of recording a bug's case anew.

use quiver_replay::corpus::CaseFile;
use quiver_replay::judge::Criteria;
use quiver_replay::words::shell_word;
use quiver_replay::{Error, Result, Verdict};

use crate::Known;

impl Known {
    /// Refuses a case whose expectations are all that shows a bug. Any other failure of a bug's
    /// case keeps it from being recorded anyway.
    pub fn check_may_record(&self, file: &CaseFile) -> Result<()> {
        let name = shell_word(&file.name);
        if let Some(open) = self.failures.get(&file.name).filter(|it| it.is(Verdict::Diverged)) {
            return Err(Error::Usage(format!(
                "recording {name} again would record over the failure of the open bug {0}. Carry it over with `quiver repair {name}`, or let it go with `quiver bug edit {0} --unlink {name}`",
                open.bug
            )));
        }
        let fixed = self.fixed_failures.get(&file.name).filter(|it| it.is(Verdict::Diverged));
        let (Some(fixed), Ok(case)) = (fixed, file.load()) else { return Ok(()) };
        if Criteria::of_case(&case, Some(fixed))?.judge_afresh(&case.engine)?.verdict
            == Verdict::Known
        {
            return Err(Error::Usage(format!(
                "{name} fails as the fixed bug {0} did. If the bug is back, run `quiver bug reopen {0}`; if the game is now meant to do this, `quiver bug edit {0} --unlink {name}`",
                fixed.bug
            )));
        }
        Ok(())
    }
}
