// Prints what a program can reach: 1 for each thing that it can.
// Usage: a.out tcp-port unix-socket file...
#include <arpa/inet.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

template <typename Address>
bool reaches(int family, const Address& address) {
  return connect(socket(family, SOCK_STREAM, 0), (const sockaddr*)&address, sizeof address) == 0;
}

int main(int argc, char** argv) {
  printf("files");
  for (int i = 3; i < argc; i++) printf(" %d", access(argv[i], R_OK) == 0);
  printf("\nvariable %d\n", getenv("TUTOR_TEST_SECRET") != nullptr);

  sockaddr_in tcp = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}};
  sockaddr_un local = {AF_UNIX};
  strcpy(local.sun_path, argv[2]);
  printf("tcp %d\nunix %d\n", reaches(AF_INET, tcp), reaches(AF_UNIX, local));

  int inherited = 0;
  for (int descriptor = 0; descriptor < 2048; descriptor++) {
    sockaddr_storage name = {};
    socklen_t size = sizeof name;
    inherited += getsockname(descriptor, (sockaddr*)&name, &size) == 0 && name.ss_family != AF_UNIX;
  }
  printf("inherited %d\nfilter %d\n", inherited, prctl(PR_GET_SECCOMP));
  // With no filter this would fail with ESRCH, as there is no such process.
  printf("ptrace %d\n", ptrace(PTRACE_PEEKDATA, 999999, 0, 0) == -1 && errno == EPERM);
}
