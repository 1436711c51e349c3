//! Takes the request out of this process's own command line.
//!
//! Otherwise `oterminus pgrep -f server` would find itself, and `oterminus pkill -f server` end itself.

use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;

/// Where proc_pid_stat(5) has the start and end of the arguments, counted from the field after the name.
const ARGUMENTS_FIELD: usize = 45;

/// Works on Linux only. The BSD `pgrep` and `pkill` pass over their ancestors by themselves.
pub fn hide_arguments() -> Option<()> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(ARGUMENTS_FIELD);
    let mut address = || fields.next()?.parse::<u64>().ok();
    let (start, end) = (address()?, address()?);
    let kept = start + std::env::args_os().next()?.as_bytes().len() as u64;
    let blank = vec![0; end.checked_sub(kept)?.try_into().ok()?];
    File::options().write(true).open("/proc/self/mem").ok()?.write_all_at(&blank, kept).ok()
}
