//! Room on disks.

use super::prelude::*;

const DISK: Concept = "disk+/drive+/filesystem+/partition+/volume+/storage/df, file system+, hard drive/disk";

pub const RULES: &[Rule] = &[
    Rule::shows("inodes", "shows how many inodes are used and free")
        .needs(&["inodes, inode usage/count"])
        .absorbs(&[DISK, COUNT, MACHINE, "free/left/usage/used/available/remaining, running out/low"])
        .builds(|w| answer(cmd(if w.said("all/every/each") { "df -i" } else { "df -i ." }))),
    Rule::shows("filesystem", "shows the file system that holds the folder")
        .needs(&["filesystem/partition/device/mount, file system", "type/kind/which/what"])
        .absorbs(&["point/mounted/live+/using/disk"])
        .builds(|w| {
            answer(
                cmd(w.ground().gnu_or_bsd("df -hT", "df -hY"))
                    .arg(&w.find(path::existing).unwrap_or_else(Named::here)),
            )
        }),
    Rule::shows("mounts", "lists the mounted file systems")
        .needs(&["mounted/mounts/filesystems/partitions/disks/drives/volumes, mount points, file systems"])
        .absorbs(&[DISK, MACHINE, SIZE, HUMAN, "usage/free/type+"])
        .builds(|w| {
            let is_table = w.said(
                "mounted filesystems/file, mounts, \
                mount points",
            ) && !w.said(SIZE)
                && !w.said("usage/free");
            answer(cmd(if is_table { "mount" } else { w.ground().gnu_or_bsd("df -hT", "df -h") }))
        }),
    Rule::shows("disk-free", "shows the room left on the disk")
        .absorbs(&[
            DISK,
            HUMAN,
            MACHINE,
            "space/place/room/usage/used/percent/percentage/capacity/gb/gigs/\
            gigabytes/total/size/nearly/almost/close/getting/about/enough/roughly/whether/if/hard, \
            how much/big/many, running out/low, main",
        ])
        .builds(|w| {
            let is_free = w.take("free/left/available/remaining/remains/full/avail, running out/low");
            let root = w
                .take(
                    "root partition/filesystem/disk/volume/drive, \
                root file system",
                )
                .then(|| Named::new("/", w.ground()));
            let is_free = is_free || (w.said("percent/percentage, how much of") && w.said("used/use"));
            let place = root.or_else(|| w.find(path::existing));
            let is_disk = w.said(DISK)
                && (w.said("space/usage/capacity") || w.said("how big"))
                && place.is_none()
                && !w.said(HERE)
                && !w.said("take~/use+/using");
            let is_room = (is_free && (w.said(DISK) || w.said("space/room/gb/gigs/gigabytes")))
                || (w.said("root") && w.said(DISK))
                || w.said("df");
            let place = place.or((is_free && !w.said("all/each/every")).then(Named::here));
            (is_room || is_disk).then(|| cmd("df -h").args(&place).into())
        }),
];
