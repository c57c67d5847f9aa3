//! A child process and all that it starts. They are killed when the group is dropped, and when this program ends in any way.
//! Ctrl-C does not reach them.

pub use platform::ProcessGroup;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// The group's leader is a shell that kills the group when our end of its pipe closes.
    pub struct ProcessGroup(Option<Child>);

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            let mut leader = Command::new("/bin/sh");
            leader.args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"]).env_clear().process_group(0);
            let group = Self(leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok());
            Ok((command.process_group(group.0.as_ref().map_or(0, |leader| leader.id() as i32)).spawn()?, group))
        }
    }

    impl Drop for ProcessGroup {
        /// `wait` closes the leader's input first.
        fn drop(&mut self) {
            self.0.iter_mut().for_each(|leader| drop(leader.wait()));
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::OnceLock;
    use std::{io, ptr};

    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess};

    pub struct ProcessGroup {
        _job: Option<OwnedHandle>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
            // A child runs for a moment before it is in its job. What it starts in that moment is caught by ours.
            static OWN_JOB: OnceLock<Option<OwnedHandle>> = OnceLock::new();
            // SAFETY: the call takes no arguments and cannot fail.
            OWN_JOB.get_or_init(|| job_of(unsafe { GetCurrentProcess() }));
            let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            let group = Self { _job: job_of(child.as_raw_handle()) };
            Ok((child, group))
        }
    }

    /// Puts a process and its future children in a job, which kills them when its handle is closed.
    fn job_of(process: RawHandle) -> Option<OwnedHandle> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        // SAFETY: null asks for the default rights and no name. The result is null, or a handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
        let job = OwnedHandle::try_from(job).ok()?;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is the structure that `class` names, and both handles are open.
        let is_inside = unsafe {
            SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(job.as_raw_handle(), process) != 0
        };
        is_inside.then_some(job)
    }
}
