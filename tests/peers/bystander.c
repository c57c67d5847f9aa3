/* The other Windows programs that windows.py needs.
 *
 * `bystander idle NAME` does nothing for ten minutes, as a child that an engine has forgotten would.
 *
 * `bystander console COMMAND` runs COMMAND until a file named `close` appears, and then closes its console. Wine never
 * sends that event, so this does what Windows does: it runs the program's handlers on a new thread, and ends the
 * program when they return.
 */

#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
    if (count != 3) return 2;
    if (strcmp(arguments[1], "idle") == 0) {
        Sleep(600 * 1000);
        return 0;
    }
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    if (!CreateProcessA(NULL, arguments[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) return 1;
    while (GetFileAttributesA("close") == INVALID_FILE_ATTRIBUTES) {
        if (WaitForSingleObject(child.hProcess, 20) == WAIT_OBJECT_0) return 1;
    }
    /* The system's libraries lie at the same address in every process. */
    void *handlers = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    HANDLE thread = CreateRemoteThread(child.hProcess, NULL, 0, handlers, (void *)CTRL_CLOSE_EVENT, 0, NULL);
    if (thread) WaitForSingleObject(thread, INFINITE);
    TerminateProcess(child.hProcess, STATUS_CONTROL_C_EXIT);
    return thread == NULL;
}
