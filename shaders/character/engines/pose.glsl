uniform vec4 pose_rows[{{ own.pose_rows }}];

vec4 pose_row(int i) {
    return pose_rows[i];
}
