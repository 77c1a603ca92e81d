/* An output starts with the permissions of its folder, as every new file on Windows does. Each user
 * or group that its log does not name as a reader is then struck from them. */
#include "access.h"

#include "file.h"
#include "file_status.h"
#include "folder.h"
#include "system.h"

enum { READING = FILE_READ_DATA | GENERIC_READ | GENERIC_ALL, MOST_LIST_BYTES = UINT16_MAX + 1 };

/* Gives each user or group a bit of its own. Those after the 64th get none, and so are kept out. */
static uint64_t bit_of(PSID account)
{
    static BYTE accounts[64][SECURITY_MAX_SID_SIZE];
    for (size_t index = 0; index < ARRAYSIZE(accounts); index++) {
        if (!IsValidSid(accounts[index]))
            CopySid(sizeof *accounts, accounts[index], account);
        if (EqualSid(accounts[index], account))
            return 1ULL << index;
    }
    return 0;
}

/* The list lasts until the next call. It is NULL where the drive keeps no permissions. */
static ACL *permissions_of(HANDLE file)
{
    static DWORD descriptor[MOST_LIST_BYTES / sizeof(DWORD)];
    ACL *list = NULL;
    if (GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, descriptor, sizeof descriptor,
                                &(DWORD){0}))
        GetSecurityDescriptorDacl(descriptor, &(BOOL){0}, &list, &(BOOL){0});
    return list;
}

/* A ban may fall on a member of any group, so a file with a ban counts as having no readers. */
static uint64_t readers_in(ACL *list)
{
    uint64_t readers = list ? 0 : UINT64_MAX;
    ACCESS_ALLOWED_ACE *entry = NULL;
    for (DWORD index = 0; list && GetAce(list, index, (void **)&entry); index++) {
        if (!(entry->Mask & READING) || entry->Header.AceFlags & INHERIT_ONLY_ACE)
            continue;
        if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE)
            return 0;
        readers |=
            IsWellKnownSid(&entry->SidStart, WinWorldSid) ? UINT64_MAX : bit_of(&entry->SidStart);
    }
    return readers;
}

void dc_access_narrow(struct dc_access *access, const char *path)
{
    const bool is_piped = strcmp(path, "-") == 0;
    const struct dc_file_status status =
        is_piped ? dc_open_file_status(DC_STANDARD_INPUT) : dc_file_status(path);
    uint64_t readers = status.is_pipe ? 0 : UINT64_MAX;
    if (status.is_file || status.is_folder) {
        HANDLE file = is_piped ? dc_handle_of(DC_STANDARD_INPUT)
                               : dc_open_handle(path, READ_CONTROL, OPEN_EXISTING,
                                                FILE_FLAG_BACKUP_SEMANTICS);
        readers = readers_in(permissions_of(file));
        if (!is_piped)
            CloseHandle(file);
    }
    access->denied |= ~readers;
}

static PSID our_user(void)
{
    static union {
        TOKEN_USER token;
        BYTE room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } user;
    HANDLE token = NULL;
    if (!user.token.User.Sid && OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
        GetTokenInformation(token, TokenUser, &user, sizeof user, &(DWORD){0});
        CloseHandle(token);
    }
    return user.token.User.Sid;
}

/* The system and the administrators can get at any file, as root can. */
static bool is_kept_out(struct dc_access access, ACCESS_ALLOWED_ACE *entry)
{
    PSID account = &entry->SidStart;
    return entry->Header.AceType == ACCESS_ALLOWED_ACE_TYPE && !EqualSid(account, our_user()) &&
           !IsWellKnownSid(account, WinLocalSystemSid) &&
           !IsWellKnownSid(account, WinBuiltinAdministratorsSid) &&
           !IsWellKnownSid(account, WinCreatorOwnerSid) && !(bit_of(account) & ~access.denied);
}

/* If nobody is struck, the file goes on inheriting from its folder. Otherwise it gets a list of its
 * own, with the bans first. That names our user, who may have had the file only through a group. */
static void strike_readers(struct dc_access access, HANDLE file)
{
    enum { MOST_ENTRY_BYTES = sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE };
    static DWORD room[(MOST_LIST_BYTES + MOST_ENTRY_BYTES) / sizeof(DWORD)];
    ACL *earlier = permissions_of(file);
    ACL *list = (ACL *)room;
    if (!earlier || !InitializeAcl(list, earlier->AclSize + MOST_ENTRY_BYTES, ACL_REVISION))
        return;
    ACCESS_ALLOWED_ACE *entry = NULL;
    for (DWORD index = 0; GetAce(earlier, index, (void **)&entry); index++) {
        entry->Header.AceFlags &= (BYTE)~INHERITED_ACE;
        if (!is_kept_out(access, entry))
            AddAce(list, ACL_REVISION,
                   entry->Header.AceType == ACCESS_DENIED_ACE_TYPE ? 0 : MAXDWORD, entry,
                   entry->Header.AceSize);
    }
    if (list->AceCount == earlier->AceCount)
        return;
    AddAccessAllowedAceEx(list, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                          FILE_ALL_ACCESS, our_user());
    SECURITY_DESCRIPTOR descriptor = {.Revision = SECURITY_DESCRIPTOR_REVISION,
                                      .Control = SE_DACL_PRESENT | SE_DACL_PROTECTED,
                                      .Dacl = list};
    SetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, &descriptor);
}

/* NOLINTNEXTLINE(misc-no-recursion): PATH_MAX bounds it */
void dc_access_apply(struct dc_access access, const char *path)
{
    if (!access.denied || dc_is_link(path))
        return;
    HANDLE file =
        dc_open_handle(path, READ_CONTROL | WRITE_DAC, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return;
    strike_readers(access, file);
    CloseHandle(file);
    struct dc_listing listing;
    dc_list_folder(&listing, path);
    for (size_t index = 0; index < listing.count; index++)
        dc_access_apply(access, dc_path("%s/%s", path, listing.names[index]).text);
    dc_listing_free(&listing);
}

void dc_access_inherit(const char *path, const char *replaced)
{
    struct dc_access access = {0};
    dc_access_narrow(&access, replaced);
    dc_access_apply(access, path);
}
