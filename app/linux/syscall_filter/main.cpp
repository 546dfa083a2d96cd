// Part of the build: writes the seccomp filter under which a sandbox runs. It refuses the system calls that
// no student's program needs, and that most attacks on the kernel start from.
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdio>

namespace {

constexpr const char* refused_calls[] = {
    // Other processes, and the kernel's view of them.
    "ptrace", "process_vm_writev", "pidfd_getfd", "kcmp", "perf_event_open", "bpf", "syslog",
    // Namespaces and mounts.
    "unshare", "setns", "mount", "umount2", "pivot_root", "chroot", "open_tree", "move_mount", "fsopen",
    "fsconfig", "fsmount", "fspick", "mount_setattr", "name_to_handle_at", "open_by_handle_at",
    // Large interfaces with a long record of faults.
    "keyctl", "add_key", "request_key", "userfaultfd", "io_uring_setup", "io_uring_enter",
    "io_uring_register", "modify_ldt", "fanotify_init", "vmsplice",
    // The machine itself.
    "kexec_load", "kexec_file_load", "init_module", "finit_module", "delete_module", "reboot", "swapon",
    "swapoff", "acct", "quotactl", "iopl", "ioperm"};

bool add_rules(scmp_filter_ctx filter) {
    bool added = true;
    const auto refuse = [&](int error, const char* call, auto... conditions) {
        added = added && seccomp_rule_add(filter, SCMP_ACT_ERRNO(error), seccomp_syscall_resolve_name(call),
                                          sizeof...(conditions), conditions...) == 0;
    };
    for (const char* call : refused_calls) refuse(EPERM, call);
    refuse(EPERM, "clone", scmp_arg_cmp{0, SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER});
    // A filter cannot read its flags. Told that there is no such call, the C library uses clone.
    refuse(ENOSYS, "clone3");
    // NVIDIA's driver looks for a local daemon through a Unix socket.
    refuse(EAFNOSUPPORT, "socket", scmp_arg_cmp{0, SCMP_CMP_NE, AF_UNIX, 0});
    refuse(EPERM, "ioctl", scmp_arg_cmp{1, SCMP_CMP_MASKED_EQ, 0xFFFFFFFF, TIOCSTI});
    return added;
}

}  // namespace

int main(int argc, char** argv) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    const int file = argc == 2 ? open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0644) : -1;
    const bool written =
        filter != nullptr && file >= 0 && add_rules(filter) && seccomp_export_bpf(filter, file) == 0;
    seccomp_release(filter);
    if (!written) std::fputs("The system call filter could not be written.\n", stderr);
    return written ? 0 : 1;
}
